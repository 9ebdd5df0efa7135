"""Groups neighbouring clauses into phrases, and judges how firmly the task's own words hold each."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from cronpro.nlp.clauses import (
    ANCHORS,
    CYCLE,
    DATING,
    DAY,
    MODIFIERS,
    PERIOD,
    REPEATING,
    TIME,
    TIMING,
    Clause,
    Extent,
    Fact,
    values,
)
from cronpro.nlp.sentence import CUE, Sentence

_PUNCTUATION = ",.;:!?\n。、()|-"


class Hold(IntEnum):
    """FREE stands by itself. LOOSE is amid the task's words. BOUND describes one of them."""

    FREE = 0
    LOOSE = 1
    BOUND = 2


@dataclass
class Phrase:
    """`leads`: no task comes before it in its part of the sentence. `cued`: it stands beside a cue."""

    clauses: list[Clause]
    facts: list[Fact]
    hold: Hold = Hold.FREE
    weak: bool = False
    leads: bool = False
    cued: bool = False

    @property
    def start(self) -> int:
        return self.clauses[0].start

    @property
    def end(self) -> int:
        return self.clauses[-1].end

    @property
    def extent(self) -> Extent:
        return self.start, self.end

    @cached_property
    def slots(self) -> frozenset[str]:
        return frozenset().union(*(clause.slots for clause in self.clauses))


def completes(have: frozenset[str], more: frozenset[str]) -> bool:
    """Whether the days in `more` can narrow down, or give a period to, those already said."""
    if not have & (DATING | {"repeat", "cron"}) or not more & (DATING | {"repeat"}):
        return "cron" not in have | more or not (have & ANCHORS and more & ANCHORS)
    if have & {"offset", "delay", "cron"} or more & {"offset", "delay", "cron"}:
        return False
    if more & CYCLE:
        return not have & (CYCLE | {"repeat"}) and not (more & DAY and have & DAY)
    if more & DAY:
        if have & DAY:
            return False
        return bool(
            more & {"repeat", "habit", "kind"} if have & {"daily", "repeat"} else have & (CYCLE | PERIOD)
        )
    return not have & PERIOD and bool(more & PERIOD)


def _is_weak(clause: Clause, sentence: Sentence) -> bool:
    """Whether the words are as often something else: "sun", "3/4", "morning", 一点."""
    slots = clause.slots
    words = sentence.text[clause.start : clause.end]
    if (
        slots & {"bare", "adverb", "zone", "zonecode", "zonename", "endless", "makeup", "ago"}
        and "clock" not in slots
    ):
        return True
    if clocks := values(clause.facts, "clock"):
        clock = clocks[0]
        if words.isascii():
            return (
                (not clock.marked and (clock.hour > 24 or clock.minute > 59)) or words in ("noon", "midnight")
            )
        return not (clock.parts or clock.minute or words[0].isdigit() or "钟" in words) or words == "1:1"
    if "count" in slots:
        return "total" not in slots
    if slots & {"repeat", "offset", "which", "delay", "cron"} or slots & (CYCLE | {"interval"}):
        return False
    if sentence.at("introducer", clause.start):
        return slots <= {"year", "monthdays"}
    if "weekdays" in slots:
        return words in ("sat", "sun", "wed", "mon", "weekend", "weekday", "the weekend")
    return bool(slots & (DATING | {"parts", "vague"})) and not slots >= {"months", "monthdays"}


def _word_follows(sentence: Sentence, position: int) -> bool:
    """Whether a word comes next that a time could describe."""
    following = sentence.rest[position : position + 40].lstrip(" ")[:1]
    return (
        bool(following)
        and following not in _PUNCTUATION + CUE
        and not sentence.at("function_word", position, sentence.rest)
    )


def _runs(sentence: Sentence) -> list[list[Clause]]:
    runs: list[list[Clause]] = []
    for clause in sentence.clauses:
        gap = runs[-1][-1].end if runs else 0
        if runs and sentence.skip(gap, clause.start, ("joiner",), sentence.said) == clause.start:
            runs[-1].append(clause)
        else:
            runs.append([clause])
    return runs


def _clashes(have: frozenset[str], clause: Clause, sentence: Sentence) -> bool:
    """Whether the clause says again, or goes against, what its neighbours have said."""
    more = clause.slots
    if more & DATING:
        repeats = have & (CYCLE | {"repeat"})
        if (
            (more & {"offset", "delay", "ago"}
            and repeats)
            or (more & (CYCLE | {"repeat"}) and "offset" in have)
        ):
            return True
        if "adverb" in more and have & REPEATING:
            return True
        chinese = not sentence.text[clause.start].isascii()
        if chinese and have & TIME and not more & REPEATING and not more & {"lead"}:
            return True
        if more <= {"monthdays", "numeric"} and have & {"daily", "offset"}:
            return True
        return (
            bool(have & TIMING)
            and not completes(have, more)
            and not (
                more <= PERIOD | {"weekdays", "repeat", "habit", "kind", "per"}
                and not have & {"offset", "delay"}
                and not have & more & (DAY | PERIOD)
                and "adverb" not in more
            )
        )
    if more <= {"parts", "repeat"}:
        return bool(have & (TIME | {"interval", "delay"})) and not sentence.at("introducer", clause.start)
    return bool(more & TIME and have & (TIME | {"delay"}) and "interval" not in have) or bool(
        more & have & {"interval"}
    )


def _last_clash(run: list[Clause], sentence: Sentence) -> int:
    """Where the run's last self-contained part begins."""
    cut, have = 0, frozenset[str]()
    for index, clause in enumerate(run):
        if index and _clashes(have, clause, sentence):
            cut, have = index, frozenset()
        have |= clause.slots
    return cut


def _gap(run: list[Clause], index: int, sentence: Sentence) -> Extent:
    return run[index - 1].end, run[index].start


def _bound_head(run: list[Clause], sentence: Sentence) -> int:
    """How many clauses at the start the word before them holds: "the 10am meeting", "for Saturday"."""
    opening = run[0]
    if (
        sentence.at("introducer", opening.start)
        or opening.slots & MODIFIERS
        or sentence.rest[opening.start - 1 : opening.start] == CUE
    ):
        return 0
    behind = sentence.rest if sentence.text[: opening.start].rstrip()[-2:] != "'s" else sentence.text
    determiner = sentence.before("determiner_behind", opening.start, behind)
    if not (determiner or sentence.before("preposition_behind", opening.start, sentence.rest)):
        return 0
    have = opening.slots
    for index, clause in enumerate(run[1:], 1):
        introduced = sentence.at("introducer", clause.start) or sentence.at("deictic", clause.start)
        punctuated = sentence.find("separator", *_gap(run, index, sentence))
        repeats = any(each.slots & REPEATING for each in run[index:]) and not have & REPEATING
        if (
            _clashes(have, clause, sentence)
            or (introduced and (determiner or repeats))
            or punctuated
            or clause.slots & MODIFIERS
        ):
            return index
        have |= clause.slots
    return len(run)


def _bound_tail(run: list[Clause], sentence: Sentence) -> int | None:
    """Where the clauses begin that describe the word after them: "Friday's report", 明天10点的会."""
    last = run[-1]
    cut = _last_clash(run, sentence)
    possessive = sentence.words["possessive"].match(sentence.rest, last.end) or (
        not sentence.text[last.start : last.end].isascii()
        and sentence.at("possessive", last.end, sentence.rest)
    )
    if possessive and not possessive[0].isascii():
        return (
            cut
            if sentence.has_task(possessive.end(), min(possessive.end() + 4, len(sentence.rest)))
            else None
        )
    if possessive:
        return len(run) - 1
    if not _word_follows(sentence, last.end):
        return None
    if (
        cut
        and not sentence.at("introducer", run[cut].start)
        and not sentence.find("conjunction", *_gap(run, cut, sentence))
    ):
        tail = frozenset().union(*(clause.slots for clause in run[cut:]))
        listed = tail & TIME and (not tail & DATING or any(clause.slots & DATING for clause in run[:cut]))
        if not listed and not (tail <= {"parts"} and not sentence.text[last.start].isascii()):
            return cut
    describes = (
        last.slots <= {"parts", "kind", "festival", "break", "usual"} and sentence.text[last.start].isascii()
    )
    after_day = len(run) > 1 and run[-2].slots & (DATING | {"repeat"}) and "parts" in last.slots
    if describes and not after_day and not sentence.at("introducer", last.start):
        return len(run) - 1
    leading = any(span for _, span in values(last.facts, "lead")) and sentence.text[last.start].isascii()
    return (
        len(run) - 1 if leading and len(run) > 1 and any(clause.slots & TIME for clause in run[:-1]) else None
    )


def _between_tasks(run: list[Clause], sentence: Sentence) -> int:
    """Where one task's time ends and the next one's begins: "check mail at 9am, and at 5pm write it up"."""
    cut = _last_clash(run, sentence)
    for index in range(cut, 0, -1):
        separator = sentence.find("separator", *_gap(run, index, sentence))
        if separator and (
            separator["strong"] or sentence.at("introducer", run[index].start) or run[index].slots & DATING
        ):
            return index if separator["strong"] or sentence.text[run[index].start].isascii() else 0
    return 0


def _phrase(clauses: list[Clause], sentence: Sentence, hold: Hold) -> Phrase:
    facts = list(clauses[0].facts)
    for earlier, clause in zip(clauses, clauses[1:], strict=False):
        if not clause.slots & MODIFIERS and sentence.find("conjunction", earlier.end, clause.start):
            facts.append(Fact("and", 1, earlier.end, clause.start))
        facts += clause.facts
    weak = (
        all(_is_weak(clause, sentence) for clause in clauses)
        and sum(bool(clause.slots & ANCHORS) for clause in clauses) < 2
    )
    return Phrase(clauses, facts, hold, weak)


def phrases_in(sentence: Sentence) -> list[Phrase]:
    runs = _runs(sentence)
    phrases: list[Phrase] = []
    task_start = sentence.skip(0, len(sentence.rest))
    for index, run in enumerate(runs):
        head = _bound_head(run, sentence)
        tail = _bound_tail(run, sentence)
        tail = len(run) if tail is None else max(tail, head)
        free = run[head:tail]
        following = runs[index + 1][0].start if index + 1 < len(runs) else len(sentence.rest)
        previous = runs[index - 1][-1].end if index else 0
        amid = (
            len(free) > 1
            and sentence.has_task(previous, run[0].start)
            and sentence.has_task(run[-1].end, following)
        )
        cut = _between_tasks(free, sentence) if amid else 0
        for clauses, hold in (
            (run[:head], Hold.BOUND),
            (free[:cut], Hold.FREE),
            (free[cut:], Hold.FREE),
            (run[tail:], Hold.BOUND),
        ):
            if clauses:
                phrases.append(_phrase(clauses, sentence, hold))
    for phrase in phrases:
        _place(phrase, task_start, sentence)
    return phrases


def _place(phrase: Phrase, task_start: int, sentence: Sentence) -> None:
    before = sentence.rest[max(phrase.start - 40, 0) : phrase.start].rstrip(" ")
    after = sentence.skip(phrase.end, min(phrase.end + 40, len(sentence.rest)))
    cue_before = before.rstrip(" ,:").endswith(CUE)
    phrase.cued = (
        cue_before
        or CUE in sentence.rest[phrase.end : after]
        or CUE in sentence.rest[phrase.start : phrase.end]
    )
    phrase.leads = (
        phrase.start < task_start
        or before[-1:] in _PUNCTUATION
        or bool(sentence.before("filler_behind", phrase.start, sentence.rest))
    )
    if phrase.hold is Hold.FREE and not (phrase.leads or phrase.cued) and _word_follows(sentence, phrase.end):
        english = sentence.text[phrase.start].isascii() and before[-1:].isascii()
        stands = sentence.at("introducer", phrase.start) or (english and sentence.at("deictic", phrase.start))
        if not stands or phrase.weak or (not english and not phrase.slots & REPEATING):
            phrase.hold = Hold.LOOSE
