"""A job's schedule with part of it said anew. A change of time keeps the days, and of days the time."""

from datetime import datetime

from cronpro.core import fires, zones
from cronpro.core.cron import fields
from cronpro.core.errors import Text
from cronpro.core.schedule import DAY, HOUR, MINUTE, Cron, Days, Interval, Once, OnDays, Rule, Schedule
from cronpro.nlp.clauses import (
    ANCHORS,
    BOUNDS,
    DATING,
    REPEATING,
    TIMING,
    Clock,
    Fact,
    Span,
    extent_of,
    first,
    slots_of,
)
from cronpro.nlp.context import Context
from cronpro.nlp.resolve import lead
from cronpro.nlp.resolve.clocks import Setting, times_of
from cronpro.nlp.resolve.dates import refuse_past
from cronpro.nlp.resolve.repeats import refuse_unsupported
from cronpro.nlp.resolve.schedule import resolved
from cronpro.nlp.resolve.zone import use_named_zone


def _times(schedule: Schedule, context: Context) -> list[int]:
    found: list[int] = []
    for rule in schedule.rules:
        if isinstance(rule, OnDays):
            found += rule.times
        elif isinstance(rule, Once):
            found.append(zones.seconds_of_day(rule.at.astimezone(context.tz)))
        elif isinstance(rule, Cron) and (parsed := fields(rule.expression)).fixed:
            found += [hour * HOUR + minute * MINUTE for hour in parsed.hours for minute in parsed.minutes]
    return sorted(set(found))


def _clock(seconds: int) -> Clock:
    return Clock(
        seconds % DAY // HOUR, seconds % HOUR // MINUTE, seconds % MINUTE, exact=True, next_day=seconds >= DAY
    )


def _at_times(rule: Rule, times: list[int], context: Context) -> list[Rule]:
    if isinstance(rule, OnDays):
        return [OnDays(days=rule.days, times=tuple(times))]
    if isinstance(rule, Once):
        day = rule.at.astimezone(context.tz).date()
        return [
            Once(at=datetime.fromtimestamp(zones.instant(zones.wall(day, time, context.tz)), context.tz))
            for time in times
        ]
    if isinstance(rule, Cron):
        rest = rule.expression.split()[2:]
        return [
            Cron(expression=" ".join([str(time % HOUR // MINUTE), str(time % DAY // HOUR), *rest]))
            for time in times
        ]
    return [OnDays(days=Days(), times=tuple(times))]


def _moved(rule: Rule, fact: Fact, context: Context) -> list[Rule]:
    if not isinstance(rule, Interval):
        return lead.moved(rule, fact, context)
    (first_fire,) = lead.moved(Once(at=rule.first.astimezone(context.tz)), fact, context)
    return [Interval(every=rule.every, first=first_fire.at)] if isinstance(first_fire, Once) else []


def retimed(old: Schedule, facts: list[Fact], replaced: list[Clock], context: Context) -> Schedule:
    """`replaced` are the old times that the command names, where the job has several."""
    context.use_zone(old.timezone)
    use_named_zone(facts, context)
    slots, extent, times = slots_of(facts), extent_of(facts), _times(old, context)
    setting = Setting(nearby=times[0] if times else None, keeps_half=True)
    rules: list[Rule]
    if not slots & ANCHORS and (fact := first(facts, "lead")):
        rules = [each for rule in old.rules for each in _moved(rule, fact, context)]
    elif slots & {"clock", "parts"} and not slots & (DATING | REPEATING | BOUNDS | {"window"}):
        rules = _with_times(old, times_of(facts, setting, context), times, replaced, context)
    else:
        return _anew(old, facts, times, setting, context)
    schedule = old.model_copy(update={"timezone": context.timezone, "rules": tuple(dict.fromkeys(rules))})
    if old.count:
        left = fires.tally(old, context.stamp, old.end.timestamp() if old.end else 0).count
        schedule = fires.limited(
            schedule.model_copy(update={"end": None, "count": None}), max(left, 1), context.now
        )
    if fires.next_stamp(schedule, context.stamp) is None:
        refuse_past(extent, context)
    return schedule


def _with_times(
    old: Schedule, new: list[int], times: list[int], replaced: list[Clock], context: Context
) -> list[Rule]:
    if len(times) <= len(new):
        return [each for rule in old.rules for each in _at_times(rule, new, context)]
    named = [
        time
        for time in times
        for clock in replaced
        if (time - clock.hour * HOUR - clock.minute * MINUTE) % (DAY // 2) == 0
    ]
    if len(named) != 1:
        from cronpro.nlp.resolve.labels import of_clock

        choices = [*((of_clock(time), [time]) for time in times[:8]), (Text("all of them", "全部"), times)]
        named = context.choose(
            "which_time", Text("Which of its times changes?", "改其中哪个时间？"), choices, None
        )
    rules: list[Rule] = []
    for rule in old.rules:
        own = _times(old.model_copy(update={"rules": (rule,)}), context)
        kept = [time for time in own if time not in named]
        rules += [rule] if kept == own else _at_times(rule, kept + new, context)
    return rules


def _anew(old: Schedule, facts: list[Fact], times: list[int], setting: Setting, context: Context) -> Schedule:
    """Reads the new words together with what they leave unsaid."""
    slots, extent = slots_of(facts), extent_of(facts)
    windows = [rule for rule in old.rules if isinstance(rule, OnDays) and rule.window]
    keeps_days = slots & {"interval", "window"} and not slots & DATING and bool(windows)
    kept: list[Fact] = []
    if not slots & (TIMING | {"cron"}) and not any(
        span.seconds for fact in facts if fact.slot == "delay" for span in [fact.value]
    ):
        kept = [Fact("clock", _clock(time), *extent) for time in times]
    if (window := windows[0].window if len(windows) == 1 else None) and not slots & {"clock", "cron"}:
        if "interval" not in slots:
            kept.append(Fact("interval", Span("second", seconds=window.every), *extent))
        if "window" not in slots and window.end != DAY - 1:
            kept.append(Fact("window", (_clock(window.start), _clock(window.end)), *extent))
        elif keeps_days and windows[0].days != Days():
            kept.append(Fact("daily", 1, *extent))
    elif not slots & {"interval", "clock", "parts", "cron", "past"} and isinstance(old.rules[0], Interval):
        kept.append(Fact("interval", Span("second", seconds=old.rules[0].every), *extent))
    if not slots & ANCHORS:
        # Only bounds or exceptions were said: read them on a stand-in, and keep the rules.
        limits = resolved(
            [*facts, Fact("daily", 1, *extent), Fact("clock", Clock(23, 59, 59), *extent)], setting, context
        ).schedule
        said = {
            name: value
            for name in ("first_day", "last_day", "start", "end")
            if (value := getattr(limits, name)) and "count" not in slots
        }
        schedule = old.model_copy(
            update={
                **said,
                "timezone": context.timezone,
                "exceptions": tuple(dict.fromkeys(old.exceptions + limits.exceptions)),
            }
        )
        if fact := first(facts, "count"):
            schedule = fires.limited(schedule.model_copy(update={"end": None}), fact.value, context.now)
        if fires.next_stamp(schedule, context.stamp) is None:
            refuse_unsupported(extent, context)
        return schedule
    if (
        not old.is_one_off
        and not slots & (REPEATING | {"offset", "delay", "period", "which", "year"})
        and slots & DATING
    ):
        kept.append(Fact("repeat", 1, *extent))
    new = resolved([*facts, *kept], setting, context).schedule
    if new.is_one_off and not old.is_one_off:
        question = Text("This job repeats. Make it a one-off?", "这是个重复任务，要改成只执行一次吗？")
        context.choose(
            "once_or_repeat",
            question,
            [(Text("yes, it fires just that once", "是，只执行这一次"), None)],
            None,
        )
    if keeps_days and len(windows) == 1:
        rules = tuple(
            rule.model_copy(update={"days": windows[0].days}) if isinstance(rule, OnDays) else rule
            for rule in new.rules
        )
        new = new.model_copy(update={"rules": rules})
    if new.is_one_off or slots & BOUNDS:
        return new
    carried = {
        "exceptions": old.exceptions,
        "last_day": new.last_day or old.last_day,
        "end": None if old.count else old.end,
    }
    if old.first_day and old.first_day > context.today:
        carried["first_day"] = old.first_day
    with_limits = new.model_copy(update=carried)
    return with_limits if fires.next_stamp(with_limits, context.stamp) is not None else new
