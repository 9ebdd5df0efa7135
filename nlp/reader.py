"""The parser's front door: an utterance in; jobs, a command, a question or a refusal out."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import cache, partial

from cronpro.core.errors import CronproError, Text
from cronpro.nlp import readings
from cronpro.nlp.answers import answer, as_time
from cronpro.nlp.clauses.scan import Scanned
from cronpro.nlp.clauses.values import Clauses
from cronpro.nlp.commands.command import Command
from cronpro.nlp.commands.naming import named_by
from cronpro.nlp.commands.search import command_in
from cronpro.nlp.context import EXAMPLE, Context, Unsettled
from cronpro.nlp.frames.jobs import proposals
from cronpro.nlp.frames.matching import segments_of
from cronpro.nlp.normalise import language_of
from cronpro.nlp.pasted import scanned_around_material
from cronpro.nlp.reading import (
    LONGEST_UTTERANCE,
    Action,
    JobSource,
    KnownJob,
    Reading,
    Refusal,
    Understood,
    Utterance,
)
from cronpro.nlp.verdicts import Verdict

__all__ = ["answer", "check_length", "corrected", "language_of", "read", "rescheduled", "verdicts"]

Understand = Callable[[Context], Understood]
Verdicts = dict[int, Verdict]

_TOO_LONG = Text(
    f"The text is over {LONGEST_UTTERANCE:,} characters.", f"文字超过了 {LONGEST_UTTERANCE:,} 个字符。"
)
_NOTHING_TO_CORRECT = Text(
    "These words correct something, and are no request by themselves.",
    "这句话是在更正别的内容，本身不是请求。",
)
_USE_A_FILE = Text(
    "Put the details in a file, and name it in the task.", "请把详细内容放进文件，在任务里写上文件名。"
)


def _attempted(understand: Understand, context: Context) -> Reading:
    """One attempt, up to the first doubt that its path does not settle."""
    try:
        return understand(context)
    except Unsettled as unsettled:
        return unsettled.outcome
    except CronproError as error:
        return _refusal(error, context.utterance)


def _refusal(error: CronproError, utterance: Utterance) -> Refusal:
    language = language_of(utterance.text[:LONGEST_UTTERANCE])
    return Refusal(language, error.code, error.message.in_(language), (error.hint or EXAMPLE).in_(language))


def _settled(utterance: Utterance, scanned: Scanned, understand: Understand) -> tuple[Reading, Verdicts]:
    utterance = utterance._replace(text=scanned.original)
    contexts: dict[readings.Path, Context] = {}

    def attempt(path: readings.Path) -> Reading:
        contexts[path] = Context(utterance, scanned.language, path)
        return _attempted(understand, contexts[path])

    try:
        reading, path = readings.settled(attempt, utterance)
    except CronproError as error:
        return _refusal(error, utterance), {}
    return reading, contexts[path].verdicts


def check_length(text: str) -> None:
    if len(text) > LONGEST_UTTERANCE:
        raise CronproError("too_long", _TOO_LONG, _USE_A_FILE)


def _reading(utterance: Utterance, prepare: Callable[[Scanned], Understand]) -> Reading:
    try:
        check_length(utterance.text)
    except CronproError as error:
        return _refusal(error, utterance)
    scanned = scanned_around_material(utterance.text)
    return _settled(utterance, scanned, prepare(scanned))[0]


def verdicts(utterance: Utterance, scanned: Scanned) -> Verdicts:
    """What became of each clause in the reading that `read` gives."""
    return _settled(utterance, scanned, _understanding(scanned))[1]


def _understanding(scanned: Scanned, jobs: JobSource | None = None) -> Understand:
    segments, stored = segments_of(scanned), cache(jobs) if jobs else None

    def understand(context: Context) -> Understood:
        def names_job(command: Command) -> bool:
            named = named_by(command, stored(), scanned.original) if stored else None
            return bool(named and named.sure)

        command = command_in(segments, scanned, names_job, context)
        if command is None:
            return Understood(context.language, "create", proposals(segments, scanned, context))
        if stored is None and command.frame == "correcting" and not command.verb:
            context.refuse("no_schedule", _NOTHING_TO_CORRECT, command.extent)
        if stored is None:
            return Understood(context.language, command.intent)
        from cronpro.nlp.commands.actions import understood

        return understood(command, stored(), context)

    return understand


def read(utterance: Utterance, jobs: JobSource | None = None) -> Reading:
    """`jobs` is called only for what may be a command. Without it, a command has just its intent."""
    return _reading(utterance, lambda scanned: _understanding(scanned, jobs))


def rescheduled(utterance: Utterance, job: KnownJob, on: date | None = None) -> Reading:
    """Reads words that are only a new timing for `job`, or for its fire `on` one day."""
    from cronpro.nlp.commands.moves import moved_alone
    from cronpro.nlp.commands.retiming import retimed, timing_in

    def prepare(scanned: Scanned) -> Understand:
        def understand(context: Context) -> Understood:
            timing = timing_in(scanned, context)
            if on:
                action = moved_alone(job, on, timing, context)
            else:
                action = Action(job.name, "reschedule", retimed(job.schedule, timing, Clauses(), context))
            action = action._replace(assumptions=tuple(context.assumptions))
            return Understood(context.language, "reschedule", actions=(action,))

        return understand

    return _reading(utterance._replace(text=as_time(utterance.text)), prepare)


def corrected(
    shown: Understood, texts: Sequence[str], correction: Utterance, jobs: Sequence[KnownJob]
) -> Reading:
    """Reads words that answer a draft. `texts` are what was said before, and came to `shown`."""
    from cronpro.nlp.commands import corrections

    def prepare(scanned: Scanned) -> Understand:
        def afresh(known: Sequence[KnownJob], context: Context) -> Understood:
            return _understanding(scanned, lambda: known)(context)

        return partial(corrections.corrected, corrections.Shown(shown, texts, jobs), scanned, afresh)

    return _reading(correction, prepare)
