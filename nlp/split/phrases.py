"""Groups neighbouring clauses into phrases, and judges how firmly the task's own words hold each."""

import re
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from cronpro.nlp.clauses import (
    ANCHORS,
    CYCLE,
    DATING,
    MODIFIERS,
    PACED,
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
from cronpro.nlp.split.fit import clashes
from cronpro.nlp.split.sentence import CUE, NO_INTERVAL, REACH, Sentence

Run = list[Clause]

_PUNCTUATION = ",.;:!?\n。、()|-"
_RATIO = re.compile(r"[1-6]:\d\d")
_NEVER_SURE = ZONES | {"bare", "adverb", "endless", "makeup", "ago"}
_ALWAYS_SURE = CYCLE | {"repeat", "offset", "which", "delay", "cron", "interval", "total"}
# As nouns these often describe another: "morning run", "holiday photos".
_NOUNS = frozenset({"parts", "loosely", "kind", "habit", "festival", "break", "usual"})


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
    subordinate: bool = False
    background: bool = False  # It tells of an event: "my flight is at 6".
    is_settled: bool = False  # The user has said what it is.

    @property
    def extent(self) -> Extent:
        return self.start, self.end

    @property
    def is_clear(self) -> bool:
        return self.hold is Hold.FREE and not self.weak

    @property
    def is_past(self) -> bool:
        return any(offset < 0 for offset in values(self.facts, "offset"))


def _slots(run: Run) -> Slots:
    return frozenset().union(*(clause.slots for clause in run))


def _is_weak(clause: Clause, sentence: Sentence) -> bool:
    """As with "sun", "3/4", "morning" and 一点."""
    slots, words = clause.slots, sentence.text[clause.start : clause.end]
    if "clock" in slots:
        clock = values(clause.facts, "clock")[0]
        if words.isascii():
            return not clock.marked and (clock.hour > 24 or clock.minute > 59)
        return not (clock.parts or clock.minute or words[0].isdigit() or "钟" in words)
    if "window" in slots and sentence.shortest_interval == NO_INTERVAL:
        return True
    is_a_name = sentence.original[clause.start : clause.end].split()[-1].istitle()
    if slots & _NEVER_SURE or (sentence.words["homonym"].fullmatch(words) and not is_a_name):
        return True
    if slots & _ALWAYS_SURE or "weekdays" in slots or slots >= {"months", "monthdays"}:
        return False
    if sentence.at("introducer", clause.start):
        return slots <= {"year", "monthdays"}
    return bool(slots & (DATING | {"parts", "vague", "count"}))


def _word_follows(sentence: Sentence, position: int) -> bool:
    """Whether a word comes next that a time could describe."""
    following = sentence.rest[position : position + REACH].lstrip(" ")[:1]
    if not following or following in _PUNCTUATION + CUE:
        return False
    return not sentence.at("function_word", position, sentence.rest)


def _joins(run: Run, clause: Clause, sentence: Sentence) -> bool:
    start, end = run[0].start, run[-1].end
    if sentence.skip(end, clause.start, ("joiner",), sentence.said) < clause.start:
        return False
    if _times_the_task(clause, sentence) or _times_the_task(run[-1], sentence):
        return False
    pause = sentence.task_start < start and sentence.find("separator", end, clause.start)
    if not pause or pause[0] == "and":
        return True
    # "The sprint ends on Fridays. Every Thursday…"
    of_an_event = (pause["strong"] or clause.slots & DATING) and sentence.tells_of_event(start, end)
    return not (of_an_event or (len(run) == 1 and _is_weak(run[0], sentence)))


def _times_the_task(clause: Clause, sentence: Sentence) -> bool:
    """ "For 20 minutes" is how long the task takes, unless the job fires more often than that."""
    if "business" in clause.slots and sentence.shortest_interval == NO_INTERVAL:
        return not sentence.at("introducer", clause.start)  # "Office hours on Tuesdays"
    if "lasting" not in clause.slots:
        return False
    span = values(clause.facts, "lasting")[0]
    return not (span.days or span.months) and span.seconds <= sentence.shortest_interval


def _runs(sentence: Sentence) -> list[Run]:
    runs: list[Run] = []
    for clause in sentence.clauses:
        if runs and _joins(runs[-1], clause, sentence):
            runs[-1].append(clause)
        else:
            runs.append([clause])
    return runs


def _clash_points(run: Run, sentence: Sentence) -> list[int]:
    """Where a clause goes against those before it, and so begins a new part of the run."""
    points, have = [], run[0].slots
    for index, clause in enumerate(run[1:], 1):
        own_part = clause.slots <= {"parts", "repeat", "each", "loosely"} and (
            run[index - 1].slots & DATING or sentence.at("introducer", clause.start)
        )
        own_part = own_part and not ("offset" in have and "repeat" in clause.slots)
        if not own_part and clashes(have, clause.slots, largest_first=sentence.is_chinese(clause)):
            points.append(index)
            have = frozenset()
        have |= clause.slots
    return points


def _loose_head(run: Run, points: list[int], sentence: Sentence) -> int:
    """How many clauses just after the task's words are to be judged apart from the rest of their run.

    As in "book it for 3 nights | tomorrow at 9", and "find flights on June 19 | every day at noon".
    """
    if sentence.before("separator_behind", run[0].start, sentence.rest) or _after_pause(
        run[0].start, sentence
    ):
        return 0
    modifiers = next((n for n, clause in enumerate(run) if clause.slots & ANCHORS), 0)
    leads_on = modifiers and sentence.before("transitive_behind", run[modifiers - 1].end)
    if modifiers and not leads_on and not _slots(run[:modifiers]) >= {"start", "until"}:
        return modifiers
    if "window" in run[0].slots and _is_weak(run[0], sentence) and _slots(run).isdisjoint(PACED):
        return 1
    cut = points[0] if points else 0
    introduced = ["clock" in clause.slots and bool(sentence.at("introducer", clause.start)) for clause in run]
    if (
        "clock" in run[0].slots
        and not introduced[0]
        and cut
        and introduced[cut]
        and not sentence.find("separator", run[0].end, run[cut].start)
    ):
        return 1  # "Dilute 1:10 | on Mondays at 9"
    if not cut or sentence.find("separator", run[cut - 1].end, run[cut].start):
        return 0
    outweighed = _slots(run[:cut]).isdisjoint(TIME | REPEATING) and _slots(run[cut:]) & (TIME | REPEATING)
    return cut if outweighed or (cut == 1 and _is_weak(run[0], sentence)) else 0


def _after_pause(position: int, sentence: Sentence) -> bool:
    return sentence.rest[max(position - REACH, 0) : position].rstrip(" ")[-1:] in _PUNCTUATION + CUE


def _bound_head(run: Run, points: list[int], sentence: Sentence) -> int:
    """How many clauses at the start the word before them holds: "the 10am meeting", "for Saturday"."""
    opening = run[0]
    if _times_the_task(opening, sentence):
        return len(run)
    if opening.slots & MODIFIERS or (
        sentence.at("introducer", opening.start) and not sentence.is_chinese(opening)
    ):
        return 0
    determiner = sentence.before("determiner_behind", opening.start, sentence.uncued)
    if not (determiner or sentence.before("preposition_behind", opening.start, sentence.uncued)):
        return 0
    head = _held(run, points, bool(determiner), sentence)
    # "All the Fridays at 4" describes no noun.
    describes = head == len(run) or head in points or not determiner or determiner[0] not in ("the", "a")
    return head if describes else 0


def _held(run: Run, points: list[int], determiner: bool, sentence: Sentence) -> int:
    repeat_follows = bool(_slots(run[1:]) & REPEATING)
    for index, (earlier, clause) in enumerate(pairwise(run), 1):
        introduced = sentence.at("introducer", clause.start) or sentence.at("deictic", clause.start)
        if (
            index in points
            or clause.slots & MODIFIERS
            or (introduced and (determiner or repeat_follows))
            or sentence.find("separator", earlier.end, clause.start)
        ):
            return index
    return len(run)


def _bound_tail(run: Run, points: list[int], sentence: Sentence) -> int:
    """Where the clauses begin that describe the word after them: "Friday's report", 明天10点的会."""
    last, cut = run[-1], points[-1] if points else 0
    if sentence.is_chinese(last) or sentence.rest[last.end : last.end + 1] != " ":
        possessive = sentence.at("possessive", last.end, sentence.rest)
        if possessive and possessive[0].isascii():
            return len(run) - 1
        if possessive:
            describes = sentence.has_task(possessive.end(), min(possessive.end() + 4, len(sentence.rest)))
            return cut if describes else len(run)
    if not _word_follows(sentence, last.end):
        return len(run)
    if cut and not _is_listed(run, cut, sentence):
        return cut
    if sentence.is_chinese(last) or sentence.at("introducer", last.start):
        return len(run)
    part_of_a_day = "parts" in last.slots and _slots(run[-2:-1]) & (DATING | {"repeat"})
    # "At 8am, 30 minutes before breakfast"
    before_an_event = "lead" in last.slots and _slots(run[:-1]) & TIME
    return len(run) - bool(
        (last.slots <= _NOUNS and not part_of_a_day and "workday" not in values(last.facts, "kind"))
        or before_an_event
    )


def _is_listed(run: Run, cut: int, sentence: Sentence) -> bool:
    """Whether the run's last part is one more time in a list: "weekdays 7am, weekends 9am"."""
    start, tail = run[cut].start, _slots(run[cut:])
    return bool(
        sentence.at("introducer", start)
        or sentence.find("conjunction", run[cut - 1].end, start)
        or (tail & TIME and (tail.isdisjoint(DATING) or _slots(run[:cut]) & DATING))
        or (tail == {"parts"} and sentence.is_chinese(run[cut]))
    )


def _between_tasks(run: Run, sentence: Sentence) -> int:
    """Where one task's time ends and the next one's begins: "check mail at 9am, and at 5pm write it up"."""
    for index in range(max(_clash_points(run, sentence), default=0), 0, -1):
        clause = run[index]
        if separator := sentence.find("separator", run[index - 1].end, clause.start):
            stands = sentence.at("introducer", clause.start) or clause.slots & DATING
            if separator["strong"] or (stands and not sentence.is_chinese(clause)):
                return index
    return 0


def phrase_of(run: Run, hold: Hold, sentence: Sentence) -> Phrase:
    facts = list(run[0].facts)
    for earlier, clause in pairwise(run):
        if clause.slots.isdisjoint(MODIFIERS) and sentence.find("conjunction", earlier.end, clause.start):
            facts.append(Fact("and", 1, earlier.end, clause.start))
        elif (
            "lead" in clause.slots
            and earlier.slots & TIME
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
    phrase.weak = alone and all(_is_weak(clause, sentence) for clause in run)
    _place(phrase, sentence)
    # Amid the task, 1:10 is more likely a ratio than a time.
    phrase.weak |= not (phrase.leads or phrase.cued) and bool(_RATIO.fullmatch(sentence.text, *phrase.extent))
    return phrase


def _place(phrase: Phrase, sentence: Sentence) -> None:
    rest = sentence.rest
    before = rest[max(phrase.start - 40, 0) : phrase.start].rstrip(" ")
    after = sentence.skip(phrase.end, min(phrase.end + 40, len(rest)))
    phrase.cued = before.rstrip(" ,:").endswith(CUE) or CUE in rest[phrase.start : after]
    phrase.leads = (
        phrase.start < sentence.task_start
        or before[-1:] in _PUNCTUATION
        or bool(sentence.before("separator_behind", phrase.start, rest))
    )
    if phrase.hold is Hold.FREE and not (phrase.leads or phrase.cued) and _word_follows(sentence, phrase.end):
        if phrase.chinese or not before[-1:].isascii():
            stands = bool(phrase.slots & REPEATING and sentence.at("introducer", phrase.start))
        else:
            stands = bool(sentence.at("introducer", phrase.start) or sentence.at("deictic", phrase.start))
        if phrase.weak or not stands:
            phrase.hold = Hold.LOOSE


def phrases_in(sentence: Sentence) -> list[Phrase]:
    runs = _runs(sentence)
    starts = [*(run[0].start for run in runs[1:]), len(sentence.rest)]
    phrases: list[Phrase] = []
    for run, following in zip(runs, starts, strict=False):
        after_task = sentence.has_task(phrases[-1].end if phrases else 0, run[0].start)
        points = _clash_points(run, sentence)
        head, held = _bound_head(run, points, sentence), Hold.BOUND
        if after_task and not head and len(run) > 1:
            head, held = _loose_head(run, points, sentence), Hold.FREE
        tail = max(_bound_tail(run, points, sentence), head)
        free = run[head:tail]
        amid = points and free and after_task and sentence.has_task(run[-1].end, following)
        cut = _between_tasks(free, sentence) if amid else 0
        parts = [
            (run[:head], held),
            (free[:cut], Hold.FREE),
            (free[cut:], Hold.FREE),
            (run[tail:], Hold.BOUND),
        ]
        phrases += [phrase_of(part, hold, sentence) for part, hold in parts if part]
    since = 0
    for phrase in phrases:
        start = sentence.part_start(max(since, phrase.start - 3 * REACH), phrase.start)
        phrase.subordinate = bool(sentence.find("subordinator", start, phrase.start))
        phrase.background = sentence.tells_of_event(*phrase.extent)
        since = since if phrase.subordinate or phrase.hold is Hold.BOUND else phrase.end
    return phrases
