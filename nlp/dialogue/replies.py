"""What words can come to: something done, an answer, a draft that waits, or a refusal."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NotRequired, final

from typing_extensions import TypedDict

from cronpro.core.errors import Language
from cronpro.core.operations.history import History
from cronpro.core.operations.jobs import Details, Listing
from cronpro.core.operations.replies.jobs import JobOutline, JobView, SavedJob
from cronpro.core.operations.replies.messages import Excerpt, Problem
from cronpro.core.operations.replies.times import Timestamp
from cronpro.core.operations.time_off import TimeOff
from cronpro.core.operations.timeline import Timeline
from cronpro.core.operations.undo import Undone
from cronpro.nlp.reading import Intent, Question, Refusal

if TYPE_CHECKING:
    from cronpro.nlp.explanation import Explanation


class Understanding(TypedDict):
    intent: Intent
    language: Language


class Settled(Understanding):
    status: Literal["ok"]


class Marked(TypedDict, total=False):
    """The user's words, and where those of the schedule stand in them."""

    text: str
    schedule_spans: list[list[int]]


class Asked(Excerpt):
    """`choices` come likeliest first, and may be none."""

    status: Literal["ask"]
    question: str
    choices: list[str]
    code: str


class Refused(Problem):
    """`hint` gives a phrasing that works."""

    hint: str
    language: Language
    time_passed: NotRequired[bool]


# From `parse`


class ReadAt(TypedDict):
    """The moment and the zone that the words were read for."""

    now: Timestamp
    timezone: str
    explanation: NotRequired["Explanation"]


class Parsed(Settled, Marked, ReadAt):
    jobs: list[JobOutline]


class ParseQuestion(Asked, ReadAt):
    language: Language


class ParseRefusal(Refused, ReadAt):
    pass


ParseReply = Parsed | ParseQuestion | ParseRefusal


# From `say` and `confirm`


class NewJob(JobOutline):
    exists: Literal[False]


class ExistingJob(JobView):
    exists: Literal[True]


class Held(Understanding, Marked):
    """Nothing is saved yet. `jobs` are as they would be. With `time_passed`, the words were read afresh."""

    jobs: NotRequired[list[NewJob | ExistingJob | JobView]]
    draft: str
    expires_at: Timestamp
    time_passed: NotRequired[bool]
    time_off: NotRequired[TimeOff]
    undo: NotRequired[Undone]


@final
class ToConfirm(Held):
    status: Literal["confirm"]


@final
class ToAnswer(Held, Asked):
    pass


@final
class Created(Settled):
    jobs: list[SavedJob]


@final
class ChangesMade(Settled):
    """`job` is the only one of `jobs`, if there is only one."""

    jobs: Sequence[JobView]
    job: JobView | None
    time_off: NotRequired[TimeOff]
    undo: NotRequired[Undone]


@final
class Discarded(TypedDict):
    """The user has taken a draft back, and nothing was saved."""

    status: Literal["ok"]
    discarded: bool
    language: Language


@final
class AlreadyConfirmed(TypedDict):
    status: Literal["ok"]
    already_confirmed: bool
    language: Language
    jobs: list[SavedJob]


@final
class ListAnswer(Settled, Listing):
    pass


@final
class DetailsAnswer(Settled, Details):
    pass


@final
class TimelineAnswer(Settled, Timeline):
    pass


@final
class HistoryAnswer(Settled, History):
    pass


Pending = ToConfirm | ToAnswer
Answer = ListAnswer | DetailsAnswer | TimelineAnswer | HistoryAnswer
DialogueReply = Pending | Created | ChangesMade | AlreadyConfirmed | Discarded | Answer | Refused


def settled(intent: Intent, language: Language) -> Settled:
    return {"status": "ok", "intent": intent, "language": language}


def changes_made(intent: Intent, language: Language, jobs: Sequence[JobView]) -> ChangesMade:
    only = jobs[0] if len(jobs) == 1 else None
    return {"status": "ok", "intent": intent, "language": language, "jobs": jobs, "job": only}


def marked(text: str, spans: Iterable[tuple[int, int]]) -> Marked:
    return {"text": text, "schedule_spans": [list(span) for span in sorted(set(spans))]}


def asked(question: Question, text: str) -> Asked:
    return {
        "status": "ask",
        "question": question.question,
        "choices": list(question.choices),
        "code": question.code,
        **_excerpt(text, question.span),
    }


def refused(refusal: Refusal, text: str) -> Refused:
    reply: Refused = {
        "status": "error",
        "message": refusal.message,
        "hint": refusal.hint,
        "code": refusal.code,
        "language": refusal.language,
    }
    return {**reply, **_excerpt(text, refusal.span)}


def _excerpt(text: str, span: tuple[int, int] | None) -> Excerpt:
    return {"text": text, "span": list(span), "words": text[slice(*span)]} if span else {}
