"""What a phrase is to the job that has been read so far.

One that adds something which the job lacks is part of its schedule, unless it is said of something in the
task. One that says again what the job has is another time, another job, or part of the task. Where the
sentence gives no sign of which, the reader asks.
"""

from typing import Literal

from cronpro.core.errors import Text
from cronpro.core.schedule import DAY, HOUR
from cronpro.nlp.clauses import (
    ANCHORS,
    BOUNDS,
    CYCLE,
    DATING,
    OPEN_ENDS,
    PACED,
    REPEATING,
    TIME,
    TIMING,
    ZONES,
    Span,
    first,
    slots_of,
    values,
)
from cronpro.nlp.clauses import DAY as DAY_SLOTS
from cronpro.nlp.context import Context
from cronpro.nlp.split.fit import completes
from cronpro.nlp.split.phrases import Hold, Phrase
from cronpro.nlp.split.segment import Segment
from cronpro.nlp.split.sentence import REACH, Sentence

# `instead` is the time of a reminder about the event whose time came first.
Role = Literal["task", "schedule", "again", "instead", "job"]

_NAMES = {
    "task": Text("part of the task", "任务内容的一部分"),
    "schedule": Text("part of the schedule", "执行时间的一部分"),
    "again": Text("another time for the same task", "同一任务的另一个时间"),
    "job": Text("the time of a second task", "另一个任务的时间"),
}
_EARLY_PARTS = {"morning", "dawn"}


def _length(span: Span) -> int:
    return (span.months * 30 + span.days) * DAY + span.seconds


class Judge:
    """Decides one phrase. For a new job, `boundary` is where that job's words start."""

    def __init__(self, phrase: Phrase, job: Segment, sentence: Sentence, context: Context) -> None:
        self.phrase, self.job, self.sentence, self.context = phrase, job, sentence, context
        self.boundary = phrase.start
        self.since = max((each.end for each in job.phrases if each.end <= phrase.start), default=job.start)
        self.comes_later = phrase.start > job.phrases[0].start
        self.part_end = sentence.part_end(phrase.end)
        self.task_follows = sentence.has_task(phrase.end, self.part_end)
        self.set_apart = phrase.leads and not self.task_follows
        reach = max(self.since, phrase.start - 3 * REACH)
        self.separators = list(sentence.words["separator"].finditer(sentence.rest, reach, phrase.start))

    def role(self) -> Role:
        phrase, job = self.phrase, self.job
        starts_a_task = self.comes_later and phrase.leads and self.task_follows
        if (
            phrase.slots <= {"lead", "delay"}
            and self.comes_later
            and not self.task_follows
            and self.sentence.find("again", self.since, self.part_end, self.sentence.text)
        ):
            return "again"
        if phrase.slots.isdisjoint(ANCHORS):
            # "At 9 start the oven, and 20 minutes later put the bread in"
            if starts_a_task and any(direction > 0 for direction, _ in values(phrase.facts, "lead")):
                return self._said_again()
            return self._modifier()
        new_day = starts_a_task and phrase.slots & (DATING | REPEATING) and job.slots & (TIMING | {"cron"})
        if completes(job.slots, phrase.slots) and not (new_day and self._has_task()):
            return self._lacking()
        return self._said_again()

    def _has_task(self) -> bool:
        return self.sentence.task_after(self.job.start) < self.phrase.start

    def _asked(self, *roles: Role) -> Role:
        words = self.context.words(self.phrase.extent)
        question = Text(f'What is "{words}" here?', f"这里的“{words}”是什么意思？")
        choices = [(_NAMES[role], role) for role in roles]
        self.phrase.is_settled = True
        return self.context.choose("schedule_or_task", question, choices, self.phrase.extent)

    def _lacking(self) -> Role:
        phrase = self.phrase
        if self.set_apart or (phrase.is_clear and not self.comes_later):
            return "schedule"
        if phrase.is_past or (phrase.weak and (phrase.hold is Hold.LOOSE or "vague" in phrase.slots)):
            return "task"
        if phrase.slots & REPEATING:
            if phrase.slots & PACED and "window" in self.job.slots:
                return "schedule"
            amid = (
                self.task_follows
                and not (phrase.leads or phrase.cued)
                and (phrase.weak or phrase.chinese)
                and self._has_task()
            )
            unsure = self.comes_later and not self.job.repeats and (phrase.subordinate or amid)
            return self._asked("schedule", "task") if unsure else "schedule"
        return self._lacking_day() if phrase.slots & DATING else self._lacking_time()

    def _lacking_day(self) -> Role:
        phrase, job = self.phrase, self.job
        narrows = bool(job.slots & (CYCLE - {"daily"} | {"period"}))
        if not self.comes_later:
            return "schedule" if narrows or phrase.hold is Hold.FREE or not job.repeats else "task"
        if self.phrase.subordinate:
            return "task"
        if narrows:
            return "schedule" if phrase.hold is Hold.FREE else self._asked("schedule", "task")
        # In Chinese a day after the time starts something new: 3点提醒我明天开会.
        if phrase.chinese:
            phrase.is_settled = True
        if phrase.hold is Hold.LOOSE or phrase.chinese:
            return "task"
        return "schedule" if not job.repeats or (job.slots & PACED and not phrase.weak) else "task"

    def _lacking_time(self) -> Role:
        phrase, job = self.phrase, self.job
        if phrase.weak and not phrase.cued and (phrase.chinese or "window" in phrase.slots):
            return "task"
        if (
            any(not (span.days or span.months) for span in values(job.facts, "delay"))
            or not self._parts_agree()
        ):
            return "task"
        if self.comes_later and not job.repeats and self.phrase.subordinate:
            return "task" if "parts" in job.slots else self._asked("schedule", "task")
        return "schedule"

    def _parts_agree(self) -> bool:
        """False for "tomorrow morning remind me of the call at 3pm", where the two are different times."""
        facts = [*self.job.facts, *self.phrase.facts]
        parts = {part for each in values(facts, "parts") for part in each}
        for clock in values(facts, "clock") if parts else ():
            late = clock.half == "pm" or clock.hour > 12 or set(clock.parts) - _EARLY_PARTS
            early = (clock.half == "am" or set(clock.parts) & _EARLY_PARTS) and clock.hour > 4
            if (late and parts <= _EARLY_PARTS) or (early and parts.isdisjoint(_EARLY_PARTS)):
                return False
        return True

    def _modifier(self) -> Role:
        """A bound, a lead or a zone that stands apart from the schedule."""
        phrase, job = self.phrase, self.job
        detached = self.set_apart or not self._has_task()
        if "lead" in phrase.slots:
            # 8点提醒我提前半小时出门: after the cue, it tells how to do the task.
            after_cue = (
                phrase.chinese and self.task_follows and not self.sentence.cues_in(phrase.end, phrase.end + 4)
            )
            if after_cue or (self.task_follows and not (phrase.cued or detached)):
                return "task"
            if phrase.cued or detached:
                return "schedule"
            # "…, and warn me 5 minutes early"
            return self._asked("schedule", "task") if self.comes_later and self.separators else "task"
        if phrase.slots.isdisjoint(BOUNDS | OPEN_ENDS):
            named = phrase.slots.isdisjoint(ZONES) or (
                "zone" in phrase.slots and self.sentence.before("zone_word_behind", phrase.end)
            )
            return "schedule" if detached or (phrase.hold is Hold.FREE and (phrase.cued or named)) else "task"
        if job.slots.isdisjoint(TIMING) and any(
            first(said, "clock") for said in values(phrase.facts, "start")
        ):
            return "schedule"
        if (
            not job.repeats
            and job.slots & DATING
            and any(slots_of(said) & DATING for slot in OPEN_ENDS for said in values(phrase.facts, slot))
        ):
            phrase.is_settled = True  # "On Monday remind me to renew before the 15th"
            return "task"
        if detached:
            return "schedule" if job.repeats or not phrase.weak else "task"
        if phrase.slots & job.slots & (BOUNDS - {"except"}):
            return "task"
        if fact := first(phrase.facts, "lasting"):
            return self._lasting(fact.value)
        return self._bound() if job.repeats else "task"

    def _bound(self) -> Role:
        phrase, job = self.phrase, self.job
        for fact in phrase.facts:
            if fact.slot not in OPEN_ENDS | {"start", "until"}:
                continue
            only_a_time = slots_of(fact.value).isdisjoint(DATING | {"now"})
            # "Every day at 8, study until 10"; "every hour list the mail since yesterday"
            if (only_a_time and job.slots.isdisjoint(PACED)) or any(
                n < 0 for n in values(fact.value, "offset")
            ):
                return "task"
            if fact.slot in OPEN_ENDS or "bare" in phrase.slots:
                return "schedule" if only_a_time and not self.phrase.subordinate else "task"
        if "count" in phrase.slots and phrase.weak:
            beside = any(
                not self.sentence.has_task(*sorted(pair))
                for each in job.phrases
                for pair in [(phrase.end, each.start), (each.end, phrase.start)]
            )
            if beside and job.slots & PACED:
                return "schedule"
            own_count = self.sentence.before("repeated_behind", phrase.start)
            if job.slots.isdisjoint(TIMING | DAY_SLOTS) and not own_count:
                words = self.context.words(phrase.extent)
                self.context.ask(
                    "which_times",
                    Text(f'When are the "{words}"?', f"“{words}”分别在什么时候？"),
                    phrase.extent,
                )
            return (
                "task"
                if own_count
                or not (
                    phrase.cued
                    or job.slots & PACED
                    or (self.comes_later and self.separators and not self.task_follows)
                )
                else self._asked("schedule", "task")
            )
        return "schedule" if phrase.hold is Hold.FREE else self._asked("schedule", "task")

    def _lasting(self, span: Span) -> Role:
        """ "For 20 minutes" ends a job that fires more often. Else it is how long the task takes."""
        phrase, job = self.phrase, self.job
        cycles = [_length(each) for each in values(job.facts, "interval") + values(job.facts, "every")]
        cycle = (
            cycles[0]
            if cycles
            else HOUR
            if "past" in job.slots
            else DAY * (3 if "weekdays" in job.slots else 1)
        )
        could_repeat = job.repeats or job.slots.isdisjoint(DATING)
        if not could_repeat or _length(span) <= cycle or phrase.hold is not Hold.FREE:
            return "task"
        # "Fetch the forecast for the next 7 days", "alert me if it is down for 10 minutes"
        if self.sentence.before("lookout_behind", phrase.start):
            return (
                "task"
                if "coming" in phrase.slots or self.phrase.subordinate or not job.repeats
                else self._asked("schedule", "task")
            )
        if job.repeats and ("coming" in phrase.slots or not phrase.subordinate):
            return "schedule"
        return self._asked("task", "schedule")

    def _said_again(self) -> Role:
        phrase, sentence = self.phrase, self.sentence
        if not self.comes_later or (
            phrase.weak and not phrase.cued and not (phrase.leads and phrase.slots & TIMING)
        ):
            return "task"
        pause = self.separators[-1] if self.separators else None
        if self._reminds_of_event(pause.start() if pause else self.since):
            return "instead"
        if not self._has_task():
            # "At 8 remind me, tomorrow at 9 is the exam"
            return "again" if pause and not self.task_follows else "task"
        if pause and not sentence.has_task(pause.end(), phrase.start):
            self.boundary = pause.start()
            return self._after_a_pause()
        if self.phrase.subordinate:
            return "task"
        if pause and not self.task_follows and phrase.hold is Hold.FREE:
            return self._after_its_task()
        return self._run_on()

    def _reminds_of_event(self, pause: int) -> bool:
        """ "The call is tomorrow at 3, remind me at 2"."""
        phrase = self.phrase
        if phrase.background:
            return False
        if self.separators and all(each.background for each in self.job.phrases):
            stands = phrase.is_clear and not phrase.subordinate and self.separators[-1][0] != "and"
            return phrase.cued or stands
        only_cue = not self.sentence.cues_in(self.job.start, pause) and not self.task_follows
        return phrase.cued and only_cue and self._has_task()

    def _after_a_pause(self) -> Role:
        phrase, sentence = self.phrase, self.sentence
        if not self.task_follows:
            return "job" if self._task_after_comma() else "again"
        if phrase.cued:
            return "job"
        if sentence.at("statement", phrase.end, sentence.rest):
            return "task"
        only_a_day = phrase.slots.isdisjoint(TIMING | REPEATING | {"delay", "lead"})
        return self._asked("task", "job") if only_a_day and self.job.slots & TIME else "job"

    def _task_after_comma(self) -> bool:
        """ "In 10 minutes, check the oven. In 2 hours, turn it off"."""
        sentence, after = self.sentence, self.part_end + 1
        if sentence.rest[self.part_end : after] != "," or sentence.at("function_word", after, sentence.rest):
            return False
        return sentence.has_task(after, sentence.part_end(after))

    def _after_its_task(self) -> Role:
        """ "Check mail at 9am and write the report at 6pm"."""
        sentence, pauses = self.sentence, self.separators
        task_first = sentence.task_after(self.job.start) < self.job.phrases[0].start
        if task_first and not sentence.has_task(self.since, pauses[0].start()):
            self.boundary = pauses[0].start()
            return "job"
        if self.phrase.slots.isdisjoint(TIME | REPEATING) and (
            self.job.repeats or "delay" not in self.phrase.slots
        ):
            return "task"
        self.boundary = next((each for each in reversed(pauses) if each["strong"]), pauses[-1]).start()
        return (
            "job"
            if sentence.cues_in(self.boundary, self.phrase.start)
            else self._asked("job", "task", "again")
        )

    def _describes_noun(self) -> bool:
        """下午3点开会的材料. A 的 just after another time is that one's."""
        found = self.sentence.find("possessive", self.phrase.end, min(self.part_end, self.phrase.end + 6))
        return found is not None and self.sentence.rest[found.start() - 1] != " "

    def _run_on(self) -> Role:
        """With no pause before it, as in dictation."""
        phrase, sentence, opening = self.phrase, self.sentence, self.job.phrases[0]
        repeats = bool(phrase.slots & REPEATING) and phrase.is_clear
        if not self.task_follows:
            return self._asked("task", "again") if repeats else "task"
        if (
            sentence.at("statement" if phrase.chinese else "function_word", phrase.end, sentence.rest)
            or self._describes_noun()
        ):
            return self._asked("task", "job") if repeats and not phrase.chinese else "task"
        if not any(clock.marked for clock in values(phrase.facts, "clock")) or phrase.weak:
            return self._asked("job", "task") if repeats and not phrase.chinese else "task"
        if sentence.cues_in(phrase.end, phrase.end + 6) and opening.cued:
            return "job"
        # Built like the one before, with its time first: 周六10点买菜周日3点烤蛋糕.
        same_day = phrase.chinese and phrase.slots.isdisjoint(DATING - CYCLE)
        listed = (
            not sentence.cues
            and "clock" in opening.slots
            and (same_day or (phrase.slots & DATING and opening.slots & DATING))
        )
        return (
            "job"
            if listed or (same_day and (self.job.repeats or self.job.after_a_repeat))
            else self._asked("job", "task")
        )
