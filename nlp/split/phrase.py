"""A phrase: neighbouring clauses, and what the words round them say of it."""

import re
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from cronpro.nlp.clauses import (
    ANCHORS,
    CYCLE,
    DATING,
    MODIFIERS,
    REPEATING,
    TIME,
    ZONES,
    Clause,
    Extent,
    Fact,
    Slots,
    slots_of,
    values,
)
from cronpro.nlp.split.sentence import CUE, NO_INTERVAL, REACH, Sentence

Run = list[Clause]

PUNCTUATION = ",.;:!?\n。、()|-"
# In Chinese a space is a pause.
_SPACED = re.compile("(?<=[㐀-鿿] )[㐀-鿿]")
RATIO = re.compile(r"[1-6]:\d\d")
_NEVER_SURE = ZONES | {"bare", "adverb", "endless", "makeup", "ago"}
_ALWAYS_SURE = CYCLE | {"repeat", "offset", "which", "delay", "cron", "interval", "total", "firm"}


class Hold(IntEnum):
    """FREE stands by itself. LOOSE is amid the task's words. BOUND describes one of them."""

    FREE = 0
    LOOSE = 1
    BOUND = 2


@dataclass
class Phrase:
    """`weak`: the words are as often something else. `leads`: no task comes before it in its part of the
    sentence. `cued`: it stands beside a cue. `subordinate`: it is said of something in the task, as in
    "that the shop shuts at 6" and 告诉他明天开会."""

    facts: list[Fact]
    slots: Slots
    start: int
    end: int
    hold: Hold = Hold.FREE
    chinese: bool = False
    weak: bool = False
    leads: bool = False
    cued: bool = False
    follows_cue: bool = False
    subordinate: bool = False
    background: bool = False  # It tells of an event: "my flight is at 6".
    embedded: bool = False  # It follows a second verb: "call them to move the visit on Friday".
    recalled: bool = False  # It tells what has happened: "I parked at 10".
    is_settled: bool = False  # The sentence or the user has said what it is.

    @property
    def extent(self) -> Extent:
        return self.start, self.end

    @property
    def is_clear(self) -> bool:
        return self.hold is Hold.FREE and not self.weak

    @property
    def is_explained(self) -> bool:
        """Whether the sentence itself shows that the phrase is the task's."""
        return (
            self.hold is Hold.BOUND or self.subordinate or self.background or self.is_past or self.is_settled
        )

    @property
    def is_past(self) -> bool:
        return (
            self.recalled or "ago" in self.slots or any(offset < 0 for offset in values(self.facts, "offset"))
        )


def slots_in(run: Run) -> Slots:
    return frozenset().union(*(clause.slots for clause in run))


def is_weak(clause: Clause, sentence: Sentence) -> bool:
    """As with "sun", "3/4", "morning" and 一点."""
    slots, words = clause.slots, sentence.text[clause.start : clause.end]
    if "clock" in slots:
        clock = values(clause.facts, "clock")[0]
        if words.isascii():
            return not clock.marked and (clock.hour > 24 or clock.minute > 59)
        return not (clock.parts or clock.minute or words[0].isdigit() or "钟" in words)
    if "window" in slots and sentence.shortest_interval == NO_INTERVAL:
        return "bare" in slots or any("clock" in each.slots for each in sentence.clauses[:9])
    is_a_name = sentence.original[clause.start : clause.end].split()[-1].istitle()
    if slots & _NEVER_SURE or (sentence.words["homonym"].fullmatch(words) and not is_a_name):
        return True
    if slots & _ALWAYS_SURE or "weekdays" in slots or ("monthdays" in slots and slots & {"months", "period"}):
        return False
    if sentence.at("introducer", clause.start):
        return slots <= {"year", "monthdays"} or (slots == {"count"} and words.isalpha())
    return bool(slots & (DATING | {"parts", "vague", "count"}))


def word_follows(sentence: Sentence, position: int) -> bool:
    """Whether a word comes next that a time could describe."""
    following = sentence.rest[position : position + REACH].lstrip(" ")[:1]
    if not following or following in PUNCTUATION + CUE:
        return False
    return not sentence.at("function_word", position, sentence.rest)


def are_parallel(earlier: Phrase, later: Phrase, sentence: Sentence) -> bool:
    """Whether each closes a task of its own: "pay rent on the 1st and the card on the 15th"."""
    alike = any(earlier.slots & kind and later.slots & kind for kind in (DATING | REPEATING, TIME))
    if (
        not alike
        or later.subordinate > earlier.subordinate
        or sentence.task_start > earlier.start
        or max(earlier.hold, later.hold) != Hold.FREE
    ):
        return False
    if any(
        each.weak and "adverb" not in each.slots and not sentence.at("introducer", each.start)
        for each in (earlier, later)
    ):
        return False
    pause = sentence.at("separator", earlier.end, sentence.rest)
    return bool(
        pause
        and sentence.has_task(pause.end(), later.start)
        and not sentence.has_task(later.end, sentence.part_end(later.end))
        and not sentence.rest[pause.end() : later.start].strip().isdigit()
        and not (earlier.background or later.background)
        and not (earlier.slots & REPEATING and "delay" in later.slots)
    )


def phrase_of(run: Run, hold: Hold, sentence: Sentence) -> Phrase:
    facts = list(run[0].facts)
    for earlier, clause in pairwise(run):
        if clause.slots.isdisjoint(MODIFIERS) and sentence.find("conjunction", earlier.end, clause.start):
            facts.append(Fact("and", 1, earlier.end, clause.start))
        elif (
            "lead" in clause.slots
            and earlier.slots & (TIME | {"delay"})
            and sentence.find("conjunction", earlier.end, clause.start)
        ):
            facts.append(Fact("also", 1, clause.start, clause.end))  # "At 3pm, and 10 minutes before"
        facts += clause.facts
    if any(clause.slots & ANCHORS - {"vague"} for clause in run):
        # "Later, at 4pm"
        facts = [fact for fact in facts if (fact.slot, fact.value) != ("vague", "soon")]
    phrase = Phrase(
        facts, slots_of(facts), run[0].start, run[-1].end, hold, any(map(sentence.is_chinese, run))
    )
    alone = sum(bool(clause.slots & ANCHORS) for clause in run) < 2
    phrase.weak = alone and all(is_weak(clause, sentence) for clause in run)
    _place(phrase, sentence)
    # 八点提醒我…
    phrase.weak &= not (
        phrase.chinese
        and "clock" in phrase.slots
        and sentence.rest[phrase.end : phrase.end + 1] == CUE
        and phrase.leads
    )
    # Amid the task, 1:10 is more likely a ratio than a time.
    phrase.weak |= not (phrase.leads or phrase.cued) and bool(RATIO.fullmatch(sentence.text, *phrase.extent))
    return phrase


def _place(phrase: Phrase, sentence: Sentence) -> None:
    rest = sentence.rest
    before = rest[max(phrase.start - 40, 0) : phrase.start].rstrip(" ")
    after = sentence.skip(phrase.end, min(phrase.end + 40, len(rest)))
    phrase.follows_cue = before.rstrip(" ,:").endswith(CUE)
    phrase.cued = phrase.follows_cue or CUE in rest[phrase.start : after]
    phrase.leads = (
        phrase.start < sentence.task_start
        or before[-1:] in PUNCTUATION
        or bool(_SPACED.match(sentence.text, phrase.start))
        or bool(sentence.before("separator_behind", phrase.start, rest))
    )
    touches_next = (
        rest[phrase.end : phrase.end + 2].strip() != sentence.uncued[phrase.end : phrase.end + 2].strip()
    )
    if (
        phrase.hold is Hold.FREE
        and not (phrase.leads or phrase.cued or (touches_next and phrase.slots & MODIFIERS))
        and word_follows(sentence, phrase.end)
    ):
        if phrase.chinese or not before[-1:].isascii():
            stands = bool(phrase.slots & REPEATING and sentence.at("introducer", phrase.start))
        else:
            stands = bool(sentence.at("introducer", phrase.start) or sentence.at("deictic", phrase.start))
        if phrase.weak or not stands:
            phrase.hold = Hold.LOOSE
