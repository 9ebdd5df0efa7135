"""Tells a command from a job whose task begins with a command word."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, cast, get_args

from cronpro.core.errors import Text
from cronpro.nlp.clauses import ANCHORS, BOUNDS, REPEATING, TIMING, Extent
from cronpro.nlp.context import Context
from cronpro.nlp.phrases import Hold, Phrase
from cronpro.nlp.reading import Intent
from cronpro.nlp.sentence import Sentence, blanked

if TYPE_CHECKING:
    from regex import Match

_INTENTS = get_args(Intent)[1:]


class Command(NamedTuple):
    """`words` is the sentence with the verb and the clauses blank. `timing` is the new one, for reschedule."""

    intent: Intent
    words: str
    phrases: list[Phrase]
    timing: Phrase | None = None


# Whether a command's words name a stored job.
NamesJob = Callable[[Command], bool]


def _intent_of(found: "Match[str]") -> Intent:
    return cast(Intent, next(intent for intent in _INTENTS if found.groupdict().get(intent) is not None))


def _new_timing(phrases: list[Phrase], words: str, sentence: Sentence) -> tuple[Phrase, Extent] | None:
    """The phrase after "to" or 改到, and where that word stands."""
    for phrase in reversed(phrases):
        opening = phrase.start + (sentence.text[phrase.start] in "到至在")
        if found := sentence.before("new_timing_behind", opening):
            return phrase, found.span()
    return None


def _query(start: int, words: str, free: list[Phrase], sentence: Sentence) -> "Match[str] | None":
    found = sentence.at("query", start) or sentence.at("query", start, words)
    if not found or any(
        cue.reminds and cue.start <= start
        for cue in sentence.cues
        if not sentence.text[cue.start].isascii() and "我" in sentence.text[cue.start : cue.end]
    ):
        return None
    # "Show me my tasks every morning at 9" is a job.
    if any(
        phrase.slots & (REPEATING | {"clock", "delay"}) and (phrase.leads or phrase.slots & REPEATING)
        for phrase in free
    ):
        return None
    return found


def command_in(
    phrases: list[Phrase], sentence: Sentence, names_job: NamesJob, context: Context
) -> Command | None:
    if len(sentence.text) > 400:
        return None
    words = blanked(sentence.said, [phrase.extent for phrase in phrases])
    end = len(words)
    while (closer := sentence.before("filler_behind", end, words)) and closer[0]:
        end = closer.start()
    words = words[:end].ljust(len(words))
    start = sentence.skip(0, len(words), ("filler", "wish"), sentence.said)
    free = [
        phrase
        for phrase in phrases
        if phrase.hold is Hold.FREE and phrase.slots & ANCHORS and not phrase.weak
    ]
    noun = sentence.find("job_noun", 0, len(words), words)
    return _changing(start, words, phrases, free, noun, sentence, names_job, context) or _asking(
        start, words, phrases, free, noun, sentence, names_job
    )


def _asking(
    start: int,
    words: str,
    phrases: list[Phrase],
    free: list[Phrase],
    noun: "Match[str] | None",
    sentence: Sentence,
    names_job: NamesJob,
) -> Command | None:
    found = _query(start, words, free, sentence)
    if not found:
        return None
    command = Command(_intent_of(found), words, phrases)
    if not (found["sure"] or noun or names_job(command)):
        return None
    if command.intent == "list":
        plural = (
            not noun
            or noun["plural"]
            or not noun[0].isascii()
            or sentence.find("everything", 0, len(words), words)
        )
        shows_one = not plural and found[0].split()[0] in (
            "show",
            "display",
            "view",
            "see",
            "open",
            "check",
            "pull",
            "what",
            "what's",
        )
        if shows_one or (not noun and not found["sure"]):
            return command._replace(intent="show")
        if any(phrase.slots & {"offset", "period", "which"} for phrase in phrases):
            return command._replace(intent="next")
    return command


def _changing(
    start: int,
    words: str,
    phrases: list[Phrase],
    free: list[Phrase],
    noun: "Match[str] | None",
    sentence: Sentence,
    names_job: NamesJob,
    context: Context,
) -> Command | None:
    opening = sentence.skip(start, len(words), ("filler", "wish"), words)
    verb = sentence.at("verb", start, sentence.said) or sentence.at("verb", opening, words)
    behind = sentence.before("verb_behind", len(words), words)
    chinese = not words.isascii()
    # "Remind me to cancel the trial" is a job, whatever follows.
    reminder = next(
        (
            cue
            for cue in sentence.cues
            if cue.reminds and (not chinese or "我" in sentence.text[cue.start : cue.end])
        ),
        None,
    )
    reminds = (
        reminder
        and not (verb and verb.start() <= reminder.start)
        and not (behind and behind.start() <= reminder.start)
    )
    if (
        reminds
        and not (verb and verb["reschedule"])
        and not (behind and sentence.find("demonstrative", 0, len(words), words))
    ):
        return None
    leading = [phrase for phrase in free if phrase.start <= opening or (chinese and phrase.leads)]
    timing = _new_timing(phrases, words, sentence)
    if command := _rescheduling(verb, timing, words, phrases, leading, noun, sentence):
        return command
    if (verb and verb["reschedule"]) or not (verb := verb or behind):
        return None
    if behind and verb is not behind and verb["run"] and not behind["run"]:
        verb = behind
    command = Command(_intent_of(verb), blanked(words, [verb.span()]), phrases)
    noun = sentence.find("job_noun", 0, len(words), command.words)
    if command.intent == "run":
        now = sentence.find("at_once", 0, len(words), sentence.said)
        return (
            command
            if not free
            and (
                (now
                and (chinese or verb[0] not in ("start", "launch") or noun))
                or noun
                or verb["sure"]
                or names_job(command)
            )
            else None
        )
    command = _nuanced(command, verb, sentence)
    if verb["whole"] and not (
        leading
        and any(phrase.slots & TIMING and phrase.slots & REPEATING for phrase in leading)
        and not chinese
    ):
        return command
    if command.intent == "skip" and not any(phrase.slots & REPEATING for phrase in leading):
        return command
    of_job = noun and noun["sure"]
    if (
        leading
        and any(phrase.slots & (TIMING | REPEATING | {"delay"}) for phrase in leading)
        and not (of_job and verb is behind)
    ):
        return None
    if of_job or (
        not free and (noun or verb["sure"] or names_job(command) or _only_generic(command, sentence))
    ):
        return command
    event = command.intent == "cancel" and sentence.find("event_noun", 0, len(words), words)
    timed = any(phrase.slots & (TIMING | REPEATING | {"delay"}) for phrase in free)
    if free and (
        noun or event or names_job(command) or (verb["sure"] and not timed and command.intent != "cancel")
    ):
        question = Text(
            "Is this about a job that you have, or a new one?", "这是要操作已有的任务，还是新建一个？"
        )
        choices = [
            (Text("a job that I have", "操作已有的任务"), command),
            (Text("a new job", "新建任务"), None),
        ]
        return context.choose("command_or_job", question, choices, None)
    return None


def _only_generic(command: Command, sentence: Sentence) -> bool:
    """ "Stop everything", "delete it"."""
    return sentence.skip(0, len(command.words), ("filler", "generic"), command.words) == len(command.words)


def _nuanced(command: Command, verb: "Match[str]", sentence: Sentence) -> Command:
    """To stop something for a while is to pause it, and for one day to skip it."""
    if command.intent != "cancel":
        return command
    end, slots = len(sentence.said), frozenset().union(*(phrase.slots for phrase in command.phrases))
    if sentence.find("this_once", 0, end, sentence.said) and not sentence.find(
        "for_good", 0, end, sentence.said
    ):
        return command._replace(intent="skip")
    if slots & (BOUNDS - {"except"}) or (
        verb[0].isascii() and sentence.find("for_a_time", 0, end, sentence.said)
    ):
        return command._replace(intent="pause")
    one_day = slots & {"offset", "period", "which", "monthdays"} and not slots & REPEATING
    if (
        one_day
        and (verb["whole"] or verb[0].startswith(("不", "就不")))
        and not sentence.find("for_good", 0, end, sentence.said)
    ):
        return command._replace(intent="skip")
    return command


def _rescheduling(
    verb: "Match[str] | None",
    timing: tuple[Phrase, Extent] | None,
    words: str,
    phrases: list[Phrase],
    leading: list[Phrase],
    noun: "Match[str] | None",
    sentence: Sentence,
) -> Command | None:
    said = verb and verb["reschedule"]
    if (
        (timing
        and not words[slice(*timing[1])].strip().isascii())
        or (timing and not sentence.text[timing[1][0]].isascii())
    ):
        phrase, marker = timing
        if any(
            each is not phrase and each.slots & TIMING and each.start < sentence.text.find("把")
            for each in leading
        ):
            return None
        return Command(
            "reschedule", blanked(words, [marker]), [each for each in phrases if each is not phrase], phrase
        )
    shift = next(
        (
            phrase
            for phrase in reversed(phrases)
            if "lead" in phrase.slots and phrase.slots.isdisjoint(ANCHORS)
        ),
        None,
    )
    if (
        shift
        and not words.isascii()
        and not leading
        and not sentence.has_task(shift.end, len(words))
        and not sentence.cues_in(shift.start - 3, len(words))
    ):
        return Command("reschedule", words, [each for each in phrases if each is not shift], shift)
    if not (verb and said) or leading:
        return None
    instead = "instead" in words
    last = phrases[-1] if phrases and (verb["sure"] or instead or (noun and noun["sure"])) else None
    if instead and len(phrases) > 1 and sentence.before("old_timing_behind", phrases[-1].start):
        last = phrases[-2]
    phrase = timing[0] if timing else shift or last
    if phrase is None and not (verb["sure"] or noun):
        return None
    return Command(
        "reschedule", blanked(words, [verb.span()]), [each for each in phrases if each is not phrase], phrase
    )
