"""A spoken command, and the view of a sentence from which one is recognised."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, cast, get_args

from cronpro.nlp.clauses import ANCHORS, REPEATING, TIMING, Fact
from cronpro.nlp.reading import Intent
from cronpro.nlp.split.phrase import Hold, Phrase, phrase_of
from cronpro.nlp.split.sentence import Sentence, blanked

if TYPE_CHECKING:
    from regex import Match

# What only a job to be created has.
SCHEDULING = TIMING | REPEATING | {"delay"}
LEAD_INS = ("filler", "connective", "wish")


class Command(NamedTuple):
    """`words` is the sentence with its verb and times blank. `facts` are the times that pick out the job or
    its fires; `timing` is the new one, for reschedule."""

    intent: Intent
    words: str
    facts: list[Fact]
    timing: list[Fact] | None = None


# Whether a command's words name a stored job.
NamesJob = Callable[[Command], bool]


def intent_of(found: "Match[str]") -> Intent:
    return cast(Intent, next(each for each in get_args(Intent) if found.groupdict().get(each) is not None))


def _could_schedule(phrase: Phrase, sentence: Sentence) -> bool:
    on_a_date = (
        phrase.hold is Hold.FREE and "monthdays" in phrase.slots and sentence.at("introducer", phrase.start)
    )
    return bool((phrase.is_clear or on_a_date) and phrase.slots & ANCHORS - {"vague"})


class Wording:
    """`words` is the sentence with its times blank. It runs from `start` to `end` without its filler, and
    its first word is at `opening`. `free` phrases could be a schedule; `leading` ones come before the words.
    """

    def __init__(self, phrases: list[Phrase], sentence: Sentence, names_job: NamesJob) -> None:
        self.phrases, self.sentence, self.names_job = phrases, sentence, names_job
        times = [phrase.extent for phrase in phrases] + [(each.start, each.end) for each in sentence.lengths]
        words = blanked(sentence.said, times)
        self.end = len(words)
        while (closer := sentence.before("filler_behind", self.end, words)) and closer[0]:
            self.end = closer.start()
        self.words = words[: self.end].ljust(len(words))
        self.start = sentence.skip(0, len(words), LEAD_INS, sentence.said)
        self.opening = sentence.skip(self.start, len(words), LEAD_INS, self.words)
        self.free = [each for each in phrases if _could_schedule(each, sentence)]
        self.leading = [
            each for each in self.free if each.start <= self.opening or (each.chinese and each.leads)
        ]

    def find(self, rule: str, text: str | None = None) -> "Match[str] | None":
        return self.sentence.find(rule, 0, len(self.words), self.words if text is None else text)

    def command(self, intent: Intent, *verbs: "Match[str] | None", timing: Phrase | None = None) -> Command:
        lengths = [phrase_of([clause], Hold.BOUND, self.sentence) for clause in self.sentence.lengths]
        if intent == "reschedule" and timing is None and lengths:
            timing = lengths.pop()
        facts = [
            fact for phrase in [*self.phrases, *lengths] if phrase is not timing for fact in phrase.facts
        ]
        if intent == "skip":
            # "Skip tomorrow" and 明天不用 were read as exceptions.
            facts = [each for fact in facts for each in (fact.value if fact.slot == "except" else [fact])]
        words = blanked(self.words, [verb.span() for verb in verbs if verb])
        return Command(intent, words, facts, timing.facts if timing else None)
