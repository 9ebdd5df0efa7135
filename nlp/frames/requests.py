"""Groups a text's segments into requests: one for each job. Whatever makes no request is part of a task."""

from dataclasses import dataclass, field

from cronpro.core.errors import Text
from cronpro.nlp.clauses.scan import Scanned
from cronpro.nlp.clauses.values import (
    ANCHORS,
    TIMING,
    Clauses,
    Clock,
    Dates,
    Lead,
    OpenEnd,
    SameDay,
    SameTime,
    Vague,
)
from cronpro.nlp.context import Context
from cronpro.nlp.frames import fit, sentences
from cronpro.nlp.frames.regrouping import MOST_JOBS, is_chosen_as_job, regrouped
from cronpro.nlp.frames.segments import SCHEDULING, Segment
from cronpro.nlp.frames.sentences import Rank, rank
from cronpro.nlp.verdicts import Verdict


@dataclass
class Request:
    """`head` holds the schedule or the task that it opens. `timings` hold only more of the schedule.

    `event` is what a reminder is of, where that has a time of its own. `others` are all the rest.
    """

    head: Segment
    timings: list[Segment] = field(default_factory=list)
    event: Segment | None = None
    others: list[Segment] = field(default_factory=list)

    @property
    def segments(self) -> list[Segment]:
        found = [self.head, *self.timings, *self.others, *filter(None, [self.event])]
        return sorted(found, key=lambda segment: segment.start)

    @property
    def clauses(self) -> Clauses:
        return Clauses(clause for segment in (self.head, *self.timings) for clause in segment.clauses())


def requests_in(segments: list[Segment], scanned: Scanned, context: Context) -> list[Request]:
    segments = sentences.requesting(regrouped(segments, context), scanned, context)
    if not segments:
        return []
    head = _first_head(segments, context)
    if head is None:
        head = max(segments, key=lambda each: (rank(each), bool(each.asks), each.clauses().has(*ANCHORS)))
        return [_first_request(head, [segment for segment in segments if segment is not head])]
    at = segments.index(head)
    requests = [_first_request(head, segments[:at])]
    in_message = _opens_message(head, scanned)
    for segment in segments[at + 1 :]:
        if _only_says_when(segment):
            requests[-1].timings.append(segment)
        elif (segment.asks or not in_message) and _opens_next_job(segment, requests[-1], scanned, context):
            requests.append(Request(segment))
        else:
            requests[-1].others.append(segment)
        in_message = (in_message and not segment.ends_sentence) or _opens_message(segment, scanned)
        if len(requests) > MOST_JOBS:
            message = Text(f"This makes over {MOST_JOBS} jobs.", f"这会创建超过 {MOST_JOBS} 个任务。")
            context.refuse("too_many_jobs", message, None, Text("Say a few at a time.", "请分几次说。"))
    return requests


def _opens_message(segment: Segment, scanned: Scanned) -> bool:
    """After "post this:" or 告诉大家…, the rest of the sentence is what to say."""
    reports = scanned.language == "zh" and any(each.reason is Verdict.SUBORDINATE for each in segment.phrases)
    return (reports or (segment.stop == ":" and bool(segment.task))) and not segment.ends_sentence


def _has_own_time(segment: Segment) -> bool:
    """A reminder "an hour before", "on the day" or "every year" takes its time from its event."""
    clauses = segment.clauses()
    only_how_often = not segment.task and not clauses.without(Dates) and "waking" not in segment.signs
    relative = segment.opening.has(Lead, SameDay) or only_how_often
    return segment.is_timed and (not relative or clauses.days.names_day or clauses.days.is_dated)


def _only_says_when(segment: Segment) -> bool:
    if segment.task:
        return bool(segment.asks) and segment.opening.has(Lead, SameDay) and not _has_own_time(segment)
    return bool(segment.phrases or segment.asks)


def _first_head(segments: list[Segment], context: Context) -> Segment | None:
    """The first reminder, or a job that comes before it; with no reminder, the first task with a time."""
    reminder = next((each for each in segments if each.asks and _has_own_time(each)), None)
    if reminder:
        return next(each for each in segments if each is reminder or _is_job_before(each, reminder, context))
    tasks = [segment for segment in segments if segment.task]
    enough = min(max(map(rank, tasks), default=Rank.NO_TIME), Rank.CLOSES)
    return next((segment for segment in tasks if segment.is_timed and rank(segment) >= enough), None)


def _is_job_before(segment: Segment, reminder: Segment, context: Context) -> bool:
    """每天8点查邮件，晚上6点提醒我写日报 is two jobs. 10点开会，9点提醒我带电脑 is one."""
    own, later = segment.clauses(), reminder.clauses()
    both_whole = segment.stop and reminder.task and fit.has_time(own) and fit.has_time(later)
    if segment.frame != "plain" or not both_whole or (later.repeats and not own.repeats):
        return False
    if not later.has(Dates) and fit.comes_before(later, own):
        return False
    return own.repeats or is_chosen_as_job(segment.extent, context)


def _first_request(head: Segment, before: list[Segment]) -> Request:
    others = [segment for segment in before if not _only_says_when(segment)]
    event = next((each for each in reversed(others) if each.has_any_time), None) if head.asks else None
    timings = list(filter(_only_says_when, before))
    return Request(head, timings, event, [each for each in others if each is not event])


def _opens_next_job(segment: Segment, request: Request, scanned: Scanned, context: Context) -> bool:
    """Another task with a time of its own, said the way that the first was."""
    head, clauses = request.head, segment.clauses()
    if segment.asks:
        after_condition = any(each.frame == "condition" for each in request.others[-1:])
        return _has_own_time(segment) and not after_condition
    if segment.frame == head.frame == "event" and fit.is_complete(clauses):
        return is_chosen_as_job(segment.extent, context)
    first_is_a_job = head.task or head.asks or request.others
    if segment.frame != "plain" or clauses.days.is_past or not first_is_a_job:
        return False
    chinese = scanned.language == "zh"
    time_comes_first = segment.opening.has(*SCHEDULING, Lead) or (chinese and bool(head.opening))
    own = segment.opening if time_comes_first else segment.clauses("trailing")
    if segment.opening.has(Vague) and segment.words(scanned)[0].text == "and":
        return True  # "…and in 20 to take it out", which will be asked about
    if own.has(OpenEnd, Vague) or not own.has(Dates, Lead, *TIMING):
        return False
    if own.has(Lead):
        return fit.follows_another(own) and bool(segment.opening)
    if not _is_said_alike(own, segment, request):
        return fit.is_complete(own) and own.repeats and is_chosen_as_job(segment.extent, context)
    if len(request.others) > 1 or any(each.is_remark for each in request.others):
        # It is far from the first job.
        return fit.is_complete(own) and is_chosen_as_job(segment.extent, context)
    if fit.has_time(own) or own.repeats or (not chinese and _gives_an_order(segment, scanned)):
        return True
    return not (chinese and head.asks) and is_chosen_as_job(segment.extent, context)


def _is_said_alike(own: Clauses, segment: Segment, request: Request) -> bool:
    first = request.clauses
    timed_alike = fit.has_time_or_part(own) == fit.has_time_or_part(first)
    only_second_has_clock = own.has(Clock) and not fit.has_time(first)
    placed_alike = bool(segment.opening) == bool(request.head.opening)
    stands_alone = fit.is_complete(own) or own.has(Clock, SameTime)
    return timed_alike and not only_second_has_clock and (placed_alike or stands_alone)


def _gives_an_order(segment: Segment, scanned: Scanned) -> bool:
    """Unlike "and returning on the 20th"."""
    return not scanned.words[segment.first_task_word(scanned)].is_a("GERUND")
