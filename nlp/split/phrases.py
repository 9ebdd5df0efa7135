"""Groups neighbouring clauses into phrases, and judges how firmly the task's own words hold each."""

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
    values,
)
from cronpro.nlp.split.fit import clashes
from cronpro.nlp.split.sentence import CUE, REACH, Sentence

Run = list[Clause]

_PUNCTUATION = ",.;:!?\n。、()|-"
_NEVER_SURE = ZONES | {"bare", "adverb", "endless", "makeup", "ago"}
_ALWAYS_SURE = CYCLE | {"repeat", "offset", "which", "delay", "cron", "interval", "total"}
# As nouns these often describe another: "morning run", "holiday photos".
_NOUNS = frozenset({"parts", "kind", "habit", "festival", "break", "usual"})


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
    if slots & _NEVER_SURE or sentence.words["homonym"].fullmatch(words):
        return True
    if slots & _ALWAYS_SURE or "weekdays" in slots or slots >= {"months", "monthdays"}:
        return False
    if sentence.at("introducer", clause.start):
        return slots <= {"year", "monthdays"}
    return bool(slots & (DATING | {"parts", "vague", "count"}))


def _word_follows(sentence: Sentence, position: int) -> bool:
    """Whether a word comes next that a time could describe."""
    following = sentence.rest[position : position + 40].lstrip(" ")[:1]
    if not following or following in _PUNCTUATION + CUE:
        return False
    return not sentence.at("function_word", position, sentence.rest)


def _joins(run: Run, clause: Clause, sentence: Sentence) -> bool:
    start, end = run[0].start, run[-1].end
    if sentence.skip(end, clause.start, ("joiner",), sentence.said) < clause.start:
        return False
    # "The sprint ends on Fridays. Every Thursday…"
    pause = sentence.task_start < start and sentence.find("separator", end, clause.start)
    return not (pause and sentence.tells_of_event(start, end) and (pause["strong"] or clause.slots & DATING))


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
        own_part = clause.slots <= {"parts", "repeat"} and (
            run[index - 1].slots & DATING or sentence.at("introducer", clause.start)
        )
        if not own_part and clashes(have, clause.slots, largest_first=sentence.is_chinese(clause)):
            points.append(index)
            have = frozenset()
        have |= clause.slots
    return points


def _bound_head(run: Run, points: list[int], after_task: bool, sentence: Sentence) -> int:
    """How many clauses at the start the word before them holds: "the 10am meeting", "for Saturday"."""
    opening = run[0]
    if sentence.at("introducer", opening.start) or opening.slots & MODIFIERS:
        return 0
    determiner = sentence.before("determiner_behind", opening.start, sentence.uncued)
    if not (determiner or sentence.before("preposition_behind", opening.start, sentence.uncued)):
        # "Read chapters 3-4 tomorrow at 9"
        stray = points[:1] == [1] or ("window" in opening.slots and _slots(run).isdisjoint(PACED))
        return int(after_task and len(run) > 1 and stray and _is_weak(opening, sentence))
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
        facts += clause.facts
    phrase = Phrase(facts, _slots(run), run[0].start, run[-1].end, hold, any(map(sentence.is_chinese, run)))
    alone = sum(bool(clause.slots & ANCHORS) for clause in run) < 2
    phrase.weak = alone and all(_is_weak(clause, sentence) for clause in run)
    _place(phrase, sentence)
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
        head = _bound_head(run, points, after_task, sentence)
        tail = max(_bound_tail(run, points, sentence), head)
        free = run[head:tail]
        amid = points and free and after_task and sentence.has_task(run[-1].end, following)
        cut = _between_tasks(free, sentence) if amid else 0
        parts = [
            (run[:head], Hold.BOUND),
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
