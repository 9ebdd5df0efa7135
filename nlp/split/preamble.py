"""The times in what is said before a request: "I'm away next week, remind me on Friday to pack".

They may give the request its day, or be no part of it. Where people would differ, the reader asks.
"""

from collections.abc import Sequence

from cronpro.core.errors import Text
from cronpro.nlp.clauses import (
    ANCHORS,
    CYCLE,
    DATING,
    NAMED_DAY,
    PACED,
    REPEATING,
    TIME,
    Clock,
    Fact,
    first,
    slots_of,
    values,
)
from cronpro.nlp.context import Context
from cronpro.nlp.resolve.clocks import NOON, PART_HOURS, stated
from cronpro.nlp.split.phrase import Hold, Phrase
from cronpro.nlp.split.sentence import REACH, Sentence

_EVENING = NOON * 3 // 2


class Preamble:
    """`told` are its phrases, and `request` the first one beside the cue."""

    def __init__(self, told: list[Phrase], request: Phrase, sentence: Sentence, context: Context) -> None:
        self.told, self.request, self.sentence, self.context = told, request, sentence, context
        self.facts = [fact for phrase in told for fact in phrase.facts]
        self.slots = slots_of(self.facts)
        self.has_task = sentence.has_task(request.end, len(sentence.rest))
        self.words = context.words(request.extent)
        self.told_words = context.words(told[-1].extent)

    def lent(self) -> Sequence[Fact] | None:
        """What the request takes from the preamble; None where the two make one schedule or two jobs."""
        if self._may_count_from_it():
            question = Text(
                f'Is "{self.words}" counted from now? If not, give the day or the time.',
                f"“{self.words}”是从现在算起吗？如果不是，请直接说日期或时间。",
            )
            choices = [(Text("yes, from now", "是，从现在算起"), ())]
            return self.context.choose("which_day", question, choices, self.request.extent)
        if all(phrase.is_past for phrase in self.told):
            return ()
        if self.request.slots & DATING or "each" in self.request.slots:
            return self._to_its_own_days()
        return None if self.request.slots & PACED or self.slots & REPEATING else self._to_a_time()

    def _may_count_from_it(self) -> bool:
        """11月10号入职，三个月后…. English "in" always counts from now."""
        delay = first(self.request.facts, "delay")
        if not (delay and self.request.chinese):
            return False
        if delay.value.days or delay.value.months:
            return bool(self.slots & NAMED_DAY) and values(self.facts, "offset") != [0]
        return "clock" in self.slots and all(phrase.recalled for phrase in self.told)

    def _to_its_own_days(self) -> Sequence[Fact] | None:
        own, is_told = self.request.slots, all(phrase.background for phrase in self.told)
        if self.slots <= {"parts", "loosely"}:
            return () if self.has_task else None
        if self.slots & REPEATING:
            # "The bank is shut on Sundays, so remind me on Saturday"
            is_a_fact = is_told and self.has_task and self.slots.isdisjoint(CYCLE | {"each"})
            return () if is_a_fact and own.isdisjoint(REPEATING) else None
        if own & {"daily", "each"} and self.slots.isdisjoint(TIME) and self.slots & DATING:
            return self._as_a_start()
        if self.slots & DATING not in ({"period"}, {"months"}) or not self.has_task:
            return None
        if own & DATING <= {"weekdays", "monthdays"}:
            return self._choose([fact for fact in self.facts if fact.slot in DATING])
        return ()

    def _as_a_start(self) -> Sequence[Fact] | None:
        """ "I start on Monday, wake me every day at 6"."""
        told = self.told[-1]
        start = self.sentence.part_start(max(told.start - REACH, 0), told.start)
        if not self.sentence.find("beginning", start, self.sentence.part_end(told.end)):
            return () if self.has_task else None
        days = tuple(fact for fact in told.facts if fact.slot not in TIME | {"parts"})
        choices = [
            (
                Text(f'from "{self.told_words}"', f"从{self.told_words}开始"),
                [Fact("start", days, *told.extent)],
            ),
            (Text("from now", "从现在开始"), []),
        ]
        return self.context.choose("which_day", Text("From when?", "从哪天开始？"), choices, None)

    def _to_a_time(self) -> Sequence[Fact] | None:
        clock = first(self.request.facts, "clock")
        if not clock:
            return None
        days = [fact for fact in self.facts if fact.slot in NAMED_DAY | {"months", "period", "which", "year"}]
        is_today = not days or values(days, "offset") == [0]
        time = stated(clock.value)
        if is_today:
            return self._today(clock) if "parts" in self.slots and self.slots.isdisjoint(TIME) else None
        if time is None:
            return (
                [*days, *self._half(clock)] if "parts" in self.slots and self.slots.isdisjoint(TIME) else None
            )
        if time < _EVENING or not self.has_task or self._is_in_the_evening():
            return days if "parts" in self.slots and self.slots.isdisjoint(TIME) else None
        if self.slots & (TIME | {"parts"}):
            # The evening is after the event, unless it is the one before.
            is_an_event = "parts" in self.slots or all(phrase.background for phrase in self.told)
            return () if is_an_event and values(days, "offset") == [1] else None
        return self._choose(days) if self.slots & NAMED_DAY else None

    def _is_in_the_evening(self) -> bool:
        times = [stated(clock) or 0 for clock in values(self.facts, "clock")]
        hours = [PART_HOURS[part][0] for parts in values(self.facts, "parts") for part in parts]
        return max(times, default=0) >= NOON or max(hours, default=0) >= PART_HOURS["evening"][0]

    def _today(self, clock: Fact) -> Sequence[Fact] | None:
        """ "We have guests tonight, remind me at 4"."""
        return self._half(clock) if self.has_task or stated(clock.value) is not None else None

    def _half(self, clock: Fact) -> list[Fact]:
        """An hour with no am or pm is taken to be near the part of the day that was spoken of."""
        part = values(self.facts, "parts")[0][0]
        if stated(clock.value) is not None or part == "noon":
            return []
        if part in ("morning", "dawn"):
            return [Fact("event", Clock(8, exact=True), *clock.extent)] * (values(self.facts, "offset") > [0])
        hour = clock.value.hour
        is_late = part != "afternoon" or hour < 7
        return [Fact("event", Clock(hour % 12 + 12, exact=True), *clock.extent)] * (is_late and hour != 12)

    def _choose(self, days: list[Fact]) -> Sequence[Fact]:
        words, told = self.words, self.told_words
        choices = [
            (Text("the next one", f"最近的{words}"), []),
            (Text(f'the one that goes with "{told}"', f"{told}{words}"), days),
        ]
        question = Text(f'Which "{words}" is it?', f"是哪个“{words}”？")
        return self.context.choose("which_day", question, choices, self.request.extent)


def _is_told(phrase: Phrase) -> bool:
    names_the_task = phrase.weak and "parts" in phrase.slots and not (phrase.leads or phrase.background)
    return bool(phrase.slots & ANCHORS) and not (phrase.is_settled or names_the_task)


def preamble_of(phrases: list[Phrase], sentence: Sentence, context: Context) -> Preamble | None:
    asking = sentence.cues[0].start if sentence.cues else None
    if asking is None and (alarm := sentence.find("reminding", 0, len(sentence.rest))):
        asking = alarm.start()
    start = sentence.part_start(max(asking - 3 * REACH, 0), asking + 1) if asking else 0
    if not asking or not start or sentence.task_start >= start:
        return None
    told = [each for each in phrases if each.end <= start and _is_told(each)]
    beside = (each for each in phrases if each.cued or (not sentence.cues and 0 < each.start - asking < 12))
    request = next((each for each in beside if each.start >= start), None)
    if not told or not request or request.hold is Hold.BOUND or "lead" in request.slots:
        return None
    if any(
        each.start < sentence.task_start and sentence.part_end(each.end) < sentence.task_start
        for each in told
    ):
        return None  # It has a part to itself: "tomorrow, if it rains, remind me at 8".
    is_own = request.slots & ANCHORS and (request.follows_cue or not request.subordinate)
    return Preamble(told, request, sentence, context) if is_own else None
