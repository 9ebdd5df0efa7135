"""Groups neighbouring clauses into phrases, and cuts off those that the task's own words hold."""

from itertools import pairwise

from cronpro.nlp.clauses import (
    ANCHORS,
    DATING,
    MODIFIERS,
    NAMED_DAY,
    PACED,
    REPEATING,
    TIME,
    Clause,
    values,
)
from cronpro.nlp.split import surroundings
from cronpro.nlp.split.fit import clashes
from cronpro.nlp.split.phrase import (
    PUNCTUATION,
    RATIO,
    Hold,
    Phrase,
    Run,
    is_weak,
    phrase_of,
    slots_in,
    word_follows,
)
from cronpro.nlp.split.sentence import CUE, NO_INTERVAL, REACH, Sentence

_PERIODS = ("week", "month", "quarter", "year")
_PARTS = frozenset({"parts", "repeat", "each", "loosely"})
# As nouns these often describe another: "morning run", "holiday photos".
_NOUNS = frozenset({"parts", "loosely", "kind", "habit", "festival", "break", "usual"})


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
    of_an_event = (
        pause["strong"] or clause.slots & (DATING | {"parts", "lead"}) or _cued_time(clause, sentence)
    ) and sentence.tells_of_event(start, end)
    return not (of_an_event or (len(run) == 1 and is_weak(run[0], sentence)))


def _cued_time(clause: Clause, sentence: Sentence) -> bool:
    return "clock" in clause.slots and bool(sentence.cues_in(clause.end, clause.end + 2))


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
        # "At 7 tomorrow evening", "at 7 every evening"
        of_its_day = run[index - 1].slots & DATING or sentence.at("introducer", clause.start)
        agrees = (
            clause.slots <= _PARTS
            and of_its_day
            and not (have & {"offset", "ago"} and "repeat" in clause.slots)
        )
        if not agrees and clashes(have, clause.slots, largest_first=sentence.is_chinese(clause)):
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
    if modifiers and not leads_on and not slots_in(run[:modifiers]) >= {"start", "until"}:
        return modifiers
    if run[0].slots <= {"parts", "each"} and is_weak(run[0], sentence) and not sentence.is_chinese(run[0]):
        return 1  # "Movie night | on Saturday"
    if "window" in run[0].slots and is_weak(run[0], sentence) and slots_in(run).isdisjoint(PACED):
        return 1
    if "bare" in run[0].slots and any(each.slots & {"window", "bare"} == {"window"} for each in run[2:]):
        return 1  # "Aisles 12-18 | every hour from 7am to 2pm"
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
    outweighed = slots_in(run[:cut]).isdisjoint(TIME | REPEATING) and slots_in(run[cut:]) & (TIME | REPEATING)
    return cut if outweighed or (cut == 1 and is_weak(run[0], sentence)) else 0


def _after_pause(position: int, sentence: Sentence) -> bool:
    return sentence.rest[max(position - REACH, 0) : position].rstrip(" ")[-1:] in PUNCTUATION + CUE


def _is_one_cycle(period: Clause, repeat: Run) -> bool:
    """ "Sum up this week | every Friday": a period too short to hold a repeat is what the task is about."""
    if (
        "period" not in period.slots
        or period.slots & NAMED_DAY
        or slots_in(repeat) & (PACED | {"daily", "habit"})
    ):
        return False
    units = [span.unit for clause in repeat for span in values(clause.facts, "every")]
    cycle = units[0] if units else "week" if slots_in(repeat) >= {"repeat", "weekdays"} else None
    return cycle in _PERIODS[_PERIODS.index(values(period.facts, "period")[0][0]) :]


def _bound_head(run: Run, points: list[int], sentence: Sentence) -> int:
    """How many clauses at the start the word before them holds: "the 10am meeting", "for Saturday"."""
    opening = run[0]
    if _times_the_task(opening, sentence):
        return len(run)
    if sentence.task_start < opening.start and _is_one_cycle(opening, run[1:]):
        return 1
    clocks = [clause for clause in run if "clock" in clause.slots]
    if (
        len(clocks) == 2
        and sentence.task_start < opening.start
        and RATIO.fullmatch(sentence.text[clocks[0].start : clocks[0].end].removeprefix("at "))
        and not sentence.find("separator", clocks[0].end, clocks[1].start)
        and clocks[0] in run[:2]
        and opening.slots.isdisjoint(DATING | REPEATING)
    ):
        return run.index(clocks[0]) + 1  # "Print the plans at 1:50 | on Mondays at 9"
    dates = opening.slots >= {"start", "until"} or opening.slots >= {"months", "monthdays"}
    repeats = dates and any(each.slots & (PACED | {"daily", "each"}) for each in sentence.clauses[:9])
    if (
        repeats
        and opening.slots.isdisjoint(REPEATING)
        and sentence.before("sought_behind", opening.start, sentence.rest)
    ):
        return 1  # "Check flights to Denver from 18 to 26 December | every morning"
    if (
        opening.slots & {"frequency", "interval"}
        and sentence.before("at_most_behind", opening.start, sentence.rest)
        and opening is not sentence.clauses[0]
    ):
        return len(run)
    changed_to = sentence.before("changed_to_behind", opening.start, sentence.rest)
    if changed_to and opening.slots & REPEATING and opening is not sentence.clauses[0]:
        return len(run)  # "On Monday change the delivery to every two weeks"
    bare_range = opening.slots >= {"start", "until"} and not sentence.at("introducer", opening.start)
    if (
        bare_range
        and not sentence.is_chinese(opening)
        and sentence.before("preposition_behind", opening.start, sentence.uncued)
    ):
        return 1  # "Prices for 20 to 27 December"
    if opening.slots & MODIFIERS or (
        sentence.at("introducer", opening.start) and not sentence.is_chinese(opening)
    ):
        return 0
    determiner = sentence.before("determiner_behind", opening.start, sentence.uncued)
    if not (determiner or sentence.before("preposition_behind", opening.start, sentence.uncued)):
        return 0
    head = _held(run, points, bool(determiner), sentence)
    # "All the Fridays at 4" describes no noun.
    describes = (
        head == len(run)
        or head in points
        or "adverb" in opening.slots
        or not determiner
        or determiner[0] not in ("the", "a")
    )
    return head if describes else 0


def _held(run: Run, points: list[int], determiner: bool, sentence: Sentence) -> int:
    repeat_follows = bool(slots_in(run[1:]) & REPEATING)
    for index, (earlier, clause) in enumerate(pairwise(run), 1):
        introduced = sentence.at("introducer", clause.start) or sentence.at("deictic", clause.start)
        # "The weather for 8am and 6pm"
        is_listed = (
            earlier.slots == clause.slots == {"clock"}
            and not introduced
            and sentence.text[earlier.end : clause.start] == " and "
        )
        if (
            (index in points and not is_listed)
            or clause.slots & MODIFIERS
            or (introduced and (determiner or repeat_follows))
            or (sentence.find("separator", earlier.end, clause.start) and not is_listed)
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
    if not word_follows(sentence, last.end):
        return len(run)
    if cut and not _is_listed(run, cut, sentence):
        return cut
    if sentence.is_chinese(last) or sentence.at("introducer", last.start):
        return len(run)
    if last.slots == {"monthdays"} and len(run) == 1 and sentence.text[last.end - 3].isalpha():
        return 0  # "The second violins"
    part_of_a_day = "parts" in last.slots and slots_in(run[-2:-1]) & (DATING | {"repeat"})
    # "At 8am, 30 minutes before breakfast"
    before_an_event = "lead" in last.slots and slots_in(run[:-1]) & TIME
    return len(run) - bool(
        (last.slots <= _NOUNS and not part_of_a_day and "workday" not in values(last.facts, "kind"))
        or before_an_event
    )


def _is_listed(run: Run, cut: int, sentence: Sentence) -> bool:
    """Whether the run's last part is one more time in a list: "weekdays 7am, weekends 9am"."""
    start, tail = run[cut].start, slots_in(run[cut:])
    return bool(
        sentence.at("introducer", start)
        or sentence.find("conjunction", run[cut - 1].end, start)
        or (tail & TIME and (tail.isdisjoint(DATING) or slots_in(run[:cut]) & DATING))
        or tail & run[cut - 1].slots >= {"months", "monthdays"}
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
    surroundings.mark(phrases, sentence)
    return phrases
