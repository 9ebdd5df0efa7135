"""Decides which phrases are the schedule, which belong to the task, and where one job ends.

A phrase that the task's words hold stays in the task. A free one joins the job if it adds something that the
job lacks. If it says again what the job has, it is another time, another job, or a matter for a question.
"""

from dataclasses import dataclass, field
from typing import Literal

from cronpro.core.errors import Text
from cronpro.nlp.clauses import (
    ANCHORS,
    BOUNDS,
    CYCLE,
    DATING,
    MODIFIERS,
    REPEATING,
    TIME,
    TIMING,
    Extent,
    Fact,
    Span,
    first,
    slots_of,
    values,
)
from cronpro.nlp.context import Context
from cronpro.nlp.phrases import Hold, Phrase, completes
from cronpro.nlp.sentence import Sentence

MOST_JOBS = 50
Role = Literal["task", "schedule", "again", "job"]
_OPEN_ENDS = frozenset({"deadline", "onward"})
_ZONES = frozenset({"zone", "zonename", "zonecode"})


@dataclass
class Segment:
    """One job's stretch of the utterance. `used` is what its schedule takes out of the task."""

    start: int
    end: int
    phrases: list[Phrase] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    used: list[Extent] = field(default_factory=list)
    slots: frozenset[str] = frozenset()
    follows_on: bool = False

    def take(self, phrase: Phrase, again: bool = False) -> None:
        self.facts += [Fact("and", 1, phrase.start, phrase.start)] * again + phrase.facts
        self.phrases.append(phrase)
        self.used.append(phrase.extent)
        self.slots |= phrase.slots


def _anchors(phrase: Phrase) -> bool:
    return bool(phrase.slots & ANCHORS) or phrase.slots >= {"start", "until"}


def _standing(phrase: Phrase, sentence: Sentence) -> tuple[bool, ...]:
    """How much it looks like the time of the job, and not one in the task."""
    past = any(offset < 0 for offset in values(phrase.facts, "offset"))
    placed = phrase.cued or not sentence.has_task(0, phrase.start)
    return (
        phrase.hold is Hold.FREE and not phrase.weak,
        placed,
        not past,
        phrase.hold is Hold.FREE,
        not phrase.weak,
    )


def _opening(phrases: list[Phrase], sentence: Sentence, context: Context) -> Phrase | None:
    """The phrase that the first job is built round."""
    anchors = [phrase for phrase in phrases if _anchors(phrase)]
    free = [each for each in anchors if each.hold is Hold.FREE or (each.hold is Hold.LOOSE and not each.weak)]
    if free:
        best = max(free, key=lambda phrase: _standing(phrase, sentence)[::2])
        later = [
            phrase
            for phrase in free
            if phrase.start > best.start and phrase.hold is Hold.FREE and not phrase.weak
        ]
        if (
            later
            and not _standing(best, sentence)[1]
            and not sentence.find("separator", best.end, later[0].start)
        ):
            # "Confirm Friday at 3pm every day at 9": with the task first, the schedule comes last.
            clash = not _completes(best.slots, later[0].slots)
            if clash and (later[0].cued or later[0].slots & REPEATING or not best.slots & REPEATING):
                return later[0]
        return best
    others = [phrase for phrase in phrases if phrase.hold is Hold.FREE and not phrase.weak]
    if not anchors or (others and not any("lead" in phrase.slots for phrase in others)):
        return others[0] if others else None
    event = max(anchors, key=lambda phrase: (not phrase.weak, len(phrase.clauses)))
    purpose = sentence.before("preposition_behind", event.start, sentence.rest)
    if (
        purpose
        and purpose["purpose"]
        and sentence.at("scheduling", sentence.skip(0, event.start, ("filler",), sentence.said))
    ):
        event.clauses[0] = event.clauses[0]._replace(start=purpose.start())
    elif not others:
        if event.weak and not sentence.cues:
            return None
        words = context.words(event.extent)
        question = Text(
            f'"{words}" seems to be part of the task. When should it fire?',
            f"“{words}”像是任务内容的一部分。要在什么时候执行？",
        )
        context.choose("no_time", question, [(Text(words, f"就在{words}"), None)], None)
    return event


def _completes(have: frozenset[str], more: frozenset[str]) -> bool:
    paced = {"interval", "past"}
    if (more & TIME and have & (TIME | {"cron"})) or (more & {"clock", "parts"} and have & paced):
        return False
    if more & paced and have & {"interval", "clock", "delay", "cron"} and "interval" in more:
        return False
    return (
        not ("parts" in more and have & {"parts"})
        and not more & have & (BOUNDS - {"except"})
        and completes(have, more)
    )


def _is_subordinate(phrase: Phrase, segment: Segment, sentence: Sentence) -> bool:
    """Whether it is said of something in the task: "that the shop shuts at 6", 告诉他明天开会."""
    start = max((end for _, end in segment.used if end <= phrase.start), default=segment.start)
    start = max(start, phrase.start - 200)
    for separator in sentence.words["separator"].finditer(sentence.rest, start, phrase.start):
        start = separator.end() if separator[0] != "and" else start
    return bool(sentence.find("subordinator", start, phrase.start))


def _set_apart(phrase: Phrase, sentence: Sentence) -> bool:
    return phrase.leads and not sentence.has_task(phrase.end, _part_end(phrase.end, sentence))


def _part_end(position: int, sentence: Sentence) -> int:
    limit = min(position + 200, len(sentence.rest))
    separator = sentence.find("separator", position, limit)
    return separator.start() if separator else limit


def _bounds_job(phrase: Phrase, segment: Segment, sentence: Sentence, context: Context) -> bool:
    """Whether a bound, lead or zone that stands apart from the schedule is still part of it."""
    slots, apart = phrase.slots, _set_apart(phrase, sentence)
    opens = not sentence.has_task(segment.start, phrase.start)
    if slots & segment.slots & (BOUNDS - {"except"}) and not apart:
        return False
    if "lead" in slots:
        after_cue = (
            phrase.cued
            and not sentence.text[phrase.start].isascii()
            and not sentence.cues_in(phrase.end, phrase.end + 4)
        )
        before_task = after_cue and sentence.has_task(phrase.end, _part_end(phrase.end, sentence))
        return (phrase.cued or apart or opens) and not before_task
    if slots <= _ZONES | {"bare", "endless", "makeup"}:
        named = sentence.text[phrase.start : phrase.end].endswith(("time", "时间", "为准"))
        return apart or (phrase.hold is Hold.FREE and (opens or phrase.cued or named or "endless" in slots))
    if apart or opens:
        return not phrase.weak or bool(segment.slots & REPEATING)
    if not segment.slots & REPEATING:
        days = any(span.days for span in values(phrase.facts, "lasting"))
        return (
            segment.slots & ANCHORS <= TIMING
            and (days or phrase.cued)
            and not sentence.before("lookout_behind", phrase.start)
        )
    for fact in phrase.facts:
        if fact.slot == "lasting":
            return _lasts(fact.value, phrase, segment, sentence)
        if fact.slot in ("start", "until") or fact.slot in _OPEN_ENDS:
            only_a_time = not slots_of(fact.value) & (DATING | {"now"})
            past = any(offset < 0 for offset in values(fact.value, "offset"))
            if past or (only_a_time and not segment.slots & {"interval", "past"}):
                return False
            if fact.slot in _OPEN_ENDS or "bare" in slots:
                return only_a_time and not _is_subordinate(phrase, segment, sentence)
    if "count" in slots and phrase.weak:
        if (
            sentence.before("repeated_behind", phrase.start)
            or (not segment.slots & {"interval", "past"}
            and not phrase.cued)
        ):
            return False
    elif phrase.hold is Hold.FREE:
        return True
    return _asked(phrase, ["schedule", "task"], context) == "schedule"


def _lasts(span: Span, phrase: Phrase, segment: Segment, sentence: Sentence) -> bool:
    """ "For 20 minutes" ends a job that fires more often than that. Otherwise it is how long the task takes."""
    cycle: Span = next(iter(values(segment.facts, "interval") + values(segment.facts, "every")), None) or (
        Span("hour", seconds=3600)
        if "past" in segment.slots
        else Span("day", days=1 if "daily" in segment.slots or not segment.slots & {"weekdays"} else 3)
    )

    def length(each: Span) -> int:
        return (each.months * 30 + each.days) * 86400 + each.seconds

    if length(span) <= length(cycle) or phrase.hold is not Hold.FREE:
        return False
    looks_ahead = sentence.before("lookout_behind", phrase.start) and (
        "coming" in phrase.slots
        or _is_subordinate(phrase, segment, sentence)
        or "forecast" in sentence.text[phrase.start - 12 : phrase.start]
    )
    return not looks_ahead


def _asked(phrase: Phrase, roles: list[Role], context: Context) -> Role:
    words = context.words(phrase.extent)
    names = {
        "task": Text("part of the task", "任务内容的一部分"),
        "schedule": Text("part of the schedule", "执行时间的一部分"),
        "again": Text("another time for the same task", "同一任务的另一个时间"),
        "job": Text("the time of a second task", "另一个任务的时间"),
    }
    question = Text(f'What is "{words}" here?', f"这里的“{words}”是什么意思？")
    return context.choose(
        "schedule_or_task", question, [(names[role], role) for role in roles], phrase.extent
    )


def _adds(phrase: Phrase, segment: Segment, sentence: Sentence, context: Context) -> Role:
    """The role of a phrase that says something which the job lacks."""
    slots, repeats = phrase.slots, bool(segment.slots & REPEATING)
    if _set_apart(phrase, sentence) or (
        phrase.start < segment.used[0][0] and phrase.hold is Hold.FREE and not phrase.weak
    ):
        return "schedule"
    if any(offset < 0 for offset in values(phrase.facts, "offset")) or ("vague" in slots and phrase.weak):
        return "task"
    chinese = not sentence.text[phrase.start : phrase.end].isascii()
    if slots & REPEATING:
        if phrase.hold is Hold.LOOSE and phrase.weak:
            return "task"
        unsure = _is_subordinate(phrase, segment, sentence) and not repeats
        return _asked(phrase, ["schedule", "task"], context) if unsure else "schedule"
    if slots & DATING:
        narrows = bool(segment.slots & (CYCLE - {"daily"} | {"period"}) and not segment.slots & {"offset"})
        if phrase.start < segment.used[0][0]:
            return "schedule" if phrase.hold is Hold.FREE or not (phrase.weak or repeats) else "task"
        if (
            phrase.hold is Hold.LOOSE
            or (chinese and not narrows)
            or _is_subordinate(phrase, segment, sentence)
        ):
            return "task"
        return (
            "task"
            if repeats and not narrows and (phrase.weak or not segment.slots & {"interval", "past"})
            else "schedule"
        )
    if (
        phrase.weak
        and not (phrase.cued and "parts" not in slots)
        and (phrase.hold is Hold.LOOSE or "parts" not in slots or chinese)
    ):
        return "task" if phrase.hold is Hold.LOOSE or chinese or "window" in slots else "schedule"
    if not repeats and phrase.start > segment.used[0][0] and _is_subordinate(phrase, segment, sentence):
        return "task" if "parts" in segment.slots else _asked(phrase, ["schedule", "task"], context)
    if "delay" in segment.slots and not any(
        span.days or span.months for span in values(segment.facts, "delay")
    ):
        return "task"
    return "schedule" if _agrees(phrase, segment) else "task"


def _agrees(phrase: Phrase, segment: Segment) -> bool:
    """False for "tomorrow morning remind me of the 3pm call", where the two are different times."""
    parts = {part for each in values([*segment.facts, *phrase.facts], "parts") for part in each}
    for clock in values([*segment.facts, *phrase.facts], "clock") if parts else ():
        late = clock.half == "pm" or clock.hour > 12 or bool(set(clock.parts) - {"morning", "dawn"})
        early = clock.half == "am" or bool(set(clock.parts) & {"morning", "dawn"})
        if (late and parts == {"morning"}) or (early and clock.hour > 4 and "morning" not in parts):
            return False
    return True


def _repeats_it(phrase: Phrase, segment: Segment, sentence: Sentence, context: Context) -> tuple[Role, int]:
    """The role of a phrase that says again what the job has; for a new job, also where that starts."""
    last_end = max(end for _, end in segment.used)
    if phrase.start < last_end or (
        phrase.weak and not phrase.cued and not (phrase.leads and phrase.slots & TIMING)
    ):
        return "task", 0
    separators = list(sentence.words["separator"].finditer(sentence.rest, last_end, phrase.start))
    task_before = sentence.has_task(segment.start, segment.used[0][0])
    task_between = sentence.has_task(last_end, phrase.start)
    task_after = sentence.has_task(phrase.end, _part_end(phrase.end, sentence))
    if not (task_before or task_between):
        # "At 8 remind me, tomorrow at 9 is the exam"
        return ("task" if task_after or not separators else "again"), 0
    stated = sentence.at("statement", phrase.end, sentence.rest) and not phrase.cued
    if separators and not sentence.has_task(separators[-1].end(), phrase.start):
        if not task_after:
            return "again", 0
        if stated or (
            not phrase.slots & (TIMING | REPEATING | {"delay"}) and not phrase.cued and segment.slots & TIME
        ):
            return ("task" if stated else _asked(phrase, ["task", "job"], context)), separators[-1].start()
        return "job", separators[-1].start()
    if _is_subordinate(phrase, segment, sentence):
        return "task", 0
    if separators and not task_after and phrase.hold is Hold.FREE:
        strong = [each for each in separators if each["strong"] or sentence.cues_in(each.end(), phrase.start)]
        if task_before and not sentence.has_task(last_end, separators[0].start()):
            return "job", separators[0].start()
        if not phrase.slots & (TIME | REPEATING | {"delay"}):
            return "task", 0
        role = (
            "job"
            if strong and sentence.cues_in(strong[-1].end(), phrase.start)
            else _asked(phrase, ["job", "task", "again"], context)
        )
        return role, (strong or separators)[-1].start()
    if task_after and phrase.slots & (TIME | REPEATING) and not stated:
        if phrase.cued and sentence.cues_in(phrase.end, phrase.end + 6) and segment.phrases[0].cued:
            return "job", phrase.start
        chinese = not sentence.text[phrase.start : phrase.end].isascii()
        own_day = phrase.slots & DATING and not phrase.slots & REPEATING
        if (
            not own_day
            and (chinese or (phrase.slots & REPEATING and phrase.hold is Hold.FREE))
            and not sentence.find("possessive", phrase.end, _part_end(phrase.end, sentence))
        ):
            return _asked(phrase, ["job", "task"], context), phrase.start
    if phrase.slots & REPEATING and phrase.hold is Hold.FREE and segment.slots & REPEATING and not task_after:
        return _asked(phrase, ["task", "again"], context), 0
    return "task", 0


def _as_reminder_of(phrase: Phrase, segment: Segment) -> None:
    """ "The call is tomorrow at 3, remind me at 2": the later time fires, on the day of the earlier."""
    kept = (
        []
        if phrase.slots & DATING and "lead" not in phrase.slots
        else [fact for fact in segment.facts if fact.slot not in TIMING]
    )
    parts = [fact._replace(slot="event") for fact in segment.facts if fact.slot == "clock"]
    segment.facts, segment.phrases, segment.used, segment.slots = kept + parts, [], [], slots_of(kept)
    segment.take(phrase)


def _role(phrase: Phrase, segment: Segment, sentence: Sentence, context: Context) -> tuple[Role, int]:
    if not _anchors(phrase) or (phrase.slots & MODIFIERS and not phrase.slots & ANCHORS):
        lead = first(phrase.facts, "lead")
        if (
            lead
            and lead.value[0] > 0
            and phrase.leads
            and sentence.has_task(phrase.end, _part_end(phrase.end, sentence))
        ):
            return _repeats_it(phrase, segment, sentence, context)
        return ("schedule" if _bounds_job(phrase, segment, sentence, context) else "task"), 0
    own_task = (
        phrase.leads
        and phrase.start > segment.used[0][0]
        and sentence.has_task(phrase.end, _part_end(phrase.end, sentence))
    )
    new_day = (
        own_task
        and phrase.slots & (DATING | REPEATING)
        and segment.slots & (TIMING | {"cron"})
        and sentence.has_task(segment.start, phrase.start)
    )
    if _completes(segment.slots, phrase.slots) and not new_day:
        return _adds(phrase, segment, sentence, context), 0
    return _repeats_it(phrase, segment, sentence, context)


def segments_of(phrases: list[Phrase], sentence: Sentence, context: Context) -> list[Segment]:
    opening = _opening(phrases, sentence, context)
    if opening is None:
        return []
    segments = [Segment(0, len(sentence.text))]
    segments[0].take(opening)
    for phrase in phrases:
        segment = segments[-1]
        if phrase is opening or phrase.hold is Hold.BOUND:
            continue
        role, boundary = _role(phrase, segment, sentence, context)
        if role == "job":
            if len(segments) == MOST_JOBS:
                message = Text(
                    f"One utterance makes at most {MOST_JOBS} jobs.", f"一句话最多创建 {MOST_JOBS} 个任务。"
                )
                context.refuse("too_many_jobs", message, phrase.extent)
            segments.append(Segment(boundary, segment.end))
            segment.end = boundary
            segments[-1].take(phrase)
        elif role == "again" and phrase.cued and not any(each.cued for each in segment.phrases):
            _as_reminder_of(phrase, segment)
        elif role != "task":
            segment.take(phrase, again=role == "again")
    _inherit(segments)
    return segments


def _inherit(segments: list[Segment]) -> None:
    """A later job takes the days of the one before; or all take the days said at the very end."""
    for earlier, later in zip(segments, segments[1:], strict=False):
        if not later.slots & ANCHORS:
            later.facts = [fact for fact in earlier.facts if fact.slot != "lead"] + later.facts
        elif not later.slots & (DATING | {"repeat", "cron"}) and "delay" not in earlier.slots:
            kept = TIMING | {"and", "cron", "lead", "count", "frequency", "gridonly"} | later.slots
            if later.slots & TIME or earlier.slots & (CYCLE | DATING):
                later.facts = [fact for fact in earlier.facts if fact.slot not in kept] + later.facts
                later.follows_on = True
        elif (
            not later.slots & (REPEATING | {"offset", "delay", "period", "which"})
            and later.slots & earlier.slots & DATING
        ):
            later.facts += [fact for fact in earlier.facts if fact.slot in CYCLE | {"repeat", "period"}]
        if not later.slots & _ZONES and not later.follows_on:
            later.facts += [fact for fact in earlier.facts if fact.slot in _ZONES]
        later.slots = slots_of(later.facts)
    last = segments[-1]
    if (
        len(segments) > 1
        and not any(each.slots & (DATING | REPEATING) for each in segments[:-1])
        and last.facts[0].slot in TIME
    ):
        for segment in segments[:-1]:
            segment.facts += [fact for fact in last.facts if fact.slot not in TIMING | {"and"}]
            segment.slots = slots_of(segment.facts)
