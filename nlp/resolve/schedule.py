"""One job's facts, as a schedule."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from cronpro.core import fires
from cronpro.core.errors import Text
from cronpro.core.schedule import Interval, Once, OnDays, Rule, Schedule
from cronpro.nlp.clauses import (
    ANCHORS,
    COUNTED_DAYS,
    DATING,
    MODIFIERS,
    REPEATING,
    TIME,
    TIMING,
    Clock,
    Fact,
    extent_of,
    first,
    slots_of,
    values,
)
from cronpro.nlp.context import Context
from cronpro.nlp.resolve import bounds, dates, lead, terms
from cronpro.nlp.resolve.clocks import Setting
from cronpro.nlp.resolve.exceptions import exclusions_of
from cronpro.nlp.resolve.repeats import refuse_unsupported
from cronpro.nlp.resolve.rules import Plan, add_term
from cronpro.nlp.resolve.zone import use_named_zone

MOST_RULES = 400
_PACED = frozenset({"interval", "past"})
_HOURS = frozenset({"clock", "parts", "window", "business"})


class Resolved(NamedTuple):
    """`last_time` is the last time of day that was said, which may settle the next job's."""

    schedule: Schedule
    zone_named: bool
    last_time: int | None


def resolved(said: Sequence[Fact], setting: Setting, context: Context) -> Resolved:
    zone_named = use_named_zone(said, context)
    _ask_what_is_vague(said, context)
    facts = _rearranged(list(said), context)
    slots = slots_of(facts)
    if slots.isdisjoint(ANCHORS):
        context.ask("no_time", Text("When, or how often?", "什么时候，或多久一次？"), None)
    start, until = bounds.points_of(first(facts, "start"), first(facts, "until"), setting, context)
    plan = Plan(
        setting,
        start.day if start else context.today,
        start.stamp if start else None,
        repeats=bool(slots & {"until", "lasting", "count", "except"})
        or ("start" in slots and bool(slots & DATING)),
        led=any(span.seconds for _, span in values(facts, "lead")),
    )
    for term in terms.paired([fact for fact in facts if fact.slot not in MODIFIERS - {"makeup"}]):
        add_term(term, plan, context)
        if len(plan.rules) > MOST_RULES:
            refuse_unsupported(extent_of(facts), context)
    if leads := [fact for fact in facts if fact.slot == "lead"][:10]:
        plan.rules = [
            each for fact in leads for rule in plan.rules for each in lead.moved(rule, fact, context)
        ]
    schedule = _bounded(facts, plan, start, until, context)
    if fires.next_stamp(schedule, context.stamp) is None:
        if schedule.is_one_off and not schedule.exceptions:
            dates.refuse_past(extent_of(facts), context)
        words = context.words(extent_of(facts))
        message = Text(f'"{words}" would never fire.', f"“{words}”永远不会触发。")
        hint = Text("Check its dates, its end and its exceptions.", "请检查日期、结束时间和排除的时间。")
        context.refuse("never_fires", message, extent_of(facts), hint)
    return Resolved(schedule, zone_named, plan.times[-1] if plan.times else None)


def _ask_what_is_vague(facts: Sequence[Fact], context: Context) -> None:
    if fact := first(facts, "ago"):
        dates.refuse_past(fact.extent, context)
    for fact in facts:
        nested = fact.value if fact.slot in ("start", "until", "except") else ()
        vague = fact if fact.slot == "vague" else first(nested, "vague") or first(nested, "afternext")
        if vague := vague or (fact if fact.slot == "afternext" else None):
            words = context.words(vague.extent)
            questions = {
                "often": Text(f'How often is "{words}"?', f"“{words}”是多久一次？"),
                "time": Text(f'What time is "{words}"?', f"“{words}”是几点？"),
            }
            question = questions.get(
                vague.value, Text(f'When exactly is "{words}"?', f"“{words}”具体是什么时候？")
            )
            context.ask("vague", question, vague.extent)


def _take(fact: Fact, slots: frozenset[str]) -> tuple[Fact, list[Fact]]:
    """A bound or exception without some of its facts, and those facts."""
    kept = tuple(each for each in fact.value if each.slot not in slots)
    return fact._replace(value=kept), [each for each in fact.value if each.slot in slots]


def _rearranged(facts: list[Fact], context: Context) -> list[Fact]:
    """Gives the schedule what a neighbouring clause took: the time in "every day except Sunday at 9am"."""
    slots = slots_of(facts)
    paced = bool(slots & _PACED)
    if slots & {"deadline", "onward"}:
        facts = [each for fact in facts for each in _open_end(fact, slots, context)]
    if "lead" in slots and not slots & ANCHORS:
        return [
            fact._replace(slot="delay", value=fact.value[1])
            if fact.slot == "lead" and fact.value[0] > 0
            else fact
            for fact in facts
        ]
    for slot in ("start", "until", "lasting", "count"):
        if len(said := [fact for fact in facts if fact.slot == slot]) > 1:
            words = context.words(said[1].extent)
            context.ask(
                "two_bounds",
                Text(f'How does "{words}" fit with the rest?', f"“{words}”和前面的说法哪个为准？"),
                said[1].extent,
            )
    if paced:
        return _paced(facts)
    for index, fact in enumerate(facts):
        timed = slots_of(facts) & (TIME | {"cron"})
        if fact.slot in ("start", "until", "except") and not timed and first(fact.value, "clock"):
            if fact.slot == "except" and not slots_of(fact.value) & (DATING | {"start"}):
                continue
            facts[index], taken = _take(fact, _HOURS)
            facts += taken
    facts = [fact for fact in facts if fact.slot not in ("start", "until") or fact.value]
    for span in values(facts, "lasting"):
        if span.unit in COUNTED_DAYS[:3] and not slots & {"weekdays", "kind"}:
            days = (
                Fact("weekdays", (0, 1, 2, 3, 4), 0, 0)
                if span.unit == "weekday"
                else Fact("kind", span.unit, 0, 0)
            )
            facts.append(days._replace(start=facts[0].start, end=facts[-1].end))
    slots = slots_of(facts)
    if (fact := first(facts, "start")) and not slots & (
        DATING | REPEATING | {"until", "lasting", "count", "except"}
    ):
        question = Text(
            f'How often, "{context.words(fact.extent)}"?', f"“{context.words(fact.extent)}”多久一次？"
        )
        choices = [(Text("every day", "每天"), [*facts, fact._replace(slot="daily", value=1)])]
        choices += [
            (Text("just once", "只一次"), [*(each for each in facts if each is not fact), *fact.value])
        ]
        return context.choose("how_often", question, choices, None)
    if not slots & ANCHORS and (
        slots >= {"start", "until"} or any(span.days for span in values(facts, "lasting"))
    ):
        facts.append(facts[0]._replace(slot="daily", value=1))
    return facts


def _open_end(fact: Fact, slots: frozenset[str], context: Context) -> list[Fact]:
    """ "Before 5pm" and "after Friday" bound an interval. Alone, they name no one moment."""
    if fact.slot not in ("deadline", "onward"):
        return [fact]
    only_a_time = not slots_of(fact.value) & DATING
    if slots & _PACED and only_a_time:
        return [fact._replace(slot="until" if fact.slot == "deadline" else "start")]
    words = context.words(fact.extent)
    if slots & REPEATING and not only_a_time:
        choice = [fact._replace(slot="until" if fact.slot == "deadline" else "start")]
        label = Text("that day is included", "包括那一天")
    else:
        choice, label = list(fact.value), Text("right at that time", "就在那个时间")
    question = Text(f'When exactly is "{words}"?', f"“{words}”具体是什么时候？")
    return context.choose("vague", question, [(label, choice)], fact.extent)


def _paced(facts: list[Fact]) -> list[Fact]:
    """Times that bound an interval on each of its days make a window."""
    start, until = (first(facts, slot) for slot in ("start", "until"))
    opening, closing = (
        first(fact.value, "clock") if fact and not slots_of(fact.value) & DATING else None
        for fact in (start, until)
    )
    slots = slots_of(facts)
    on_days = bool(slots & DATING - {"delay"}) and not (slots & DATING == {"offset"} and not opening)
    if not slots & TIME and ((opening and closing) or (on_days and (opening or closing))):
        ends = (opening.value if opening else Clock(0), closing.value if closing else Clock(23, 59, 59))
        used = [fact for fact, clock in ((start, opening), (until, closing)) if fact and clock]
        facts = [fact for fact in facts if fact not in used] + [Fact("window", ends, *extent_of(used))]
    elif (delay := first(facts, "delay")) and not start:
        facts[facts.index(delay)] = delay._replace(slot="start", value=(delay,))
    elif start and not opening and first(start.value, "clock") and slots & (DATING | TIME | {"past"}):
        return facts
    if not start and slots & TIMING == {"interval"} and not slots & DATING:
        # "Every 2 hours except weekends" picks its days, as "on weekdays" does.
        excepted = [slots_of(said) & DATING for said in values(facts, "except")]
        if excepted and all(each == {"weekdays"} for each in excepted):
            facts.append(facts[0]._replace(slot="daily", value=1))
    return facts


def _merged(rules: list[Rule]) -> tuple[Rule, ...]:
    """Without repeats, and with the times of the same days in one rule."""
    found: dict[Any, Rule] = {}
    for rule in rules:
        key = (
            rule.days
            if isinstance(rule, OnDays) and rule.times
            else rule.at.timestamp()
            if isinstance(rule, Once)
            else rule
        )
        earlier = found.get(key)
        if isinstance(earlier, OnDays) and isinstance(rule, OnDays) and rule.times:
            rule = OnDays(days=rule.days, times=earlier.times + rule.times)
        found[key] = rule
    return tuple(found.values())


def _bounded(
    facts: list[Fact], plan: Plan, start: bounds.Point | None, until: bounds.Point | None, context: Context
) -> Schedule:
    limits: dict[str, Any] = {}
    if stretches := sorted({stretch for stretch in plan.stretches if stretch}):
        gaps = any(
            (later[0] - earlier[1]).days > 1 for earlier, later in zip(stretches, stretches[1:], strict=False)
        )
        same = len({rule.model_dump_json() for rule in plan.rules}) == 1
        if None in plan.stretches or (len(stretches) > 1 and (gaps or not same)):
            refuse_unsupported(extent_of(facts), context)
        limits = {"first_day": stretches[0][0], "last_day": stretches[-1][1]}
    counts_from_start = len(plan.rules) == 1 and isinstance(plan.rules[0], Interval)
    if start and not counts_from_start:
        limits |= (
            {"start": datetime.fromtimestamp(start.stamp, context.tz)}
            if start.stamp
            else {"first_day": start.day}
        )
    if until:
        limits |= (
            {"end": datetime.fromtimestamp(until.stamp, context.tz)}
            if until.stamp
            else {"last_day": until.day}
        )
        if until.day < context.today or (until.stamp or context.stamp + 1) <= context.stamp:
            dates.refuse_past(extent_of(fact for fact in facts if fact.slot == "until"), context)
    exceptions = [each for fact in facts if fact.slot == "except" for each in exclusions_of(fact, context)]
    if len(exceptions) > MOST_RULES:
        refuse_unsupported(extent_of(facts), context)
    schedule = Schedule(
        timezone=context.timezone,
        rules=_merged(plan.rules),
        exceptions=tuple(dict.fromkeys(exceptions)),
        **limits,
    )
    _check_excepted_times(schedule, facts, context)
    if fact := first(facts, "lasting"):
        schedule = bounds.lasting(schedule, fact, plan.start, context)
    if fact := first(facts, "count"):
        schedule = bounds.counted(schedule, fact, context)
    return schedule


def _check_excepted_times(schedule: Schedule, facts: list[Fact], context: Context) -> None:
    """ "At 9 except Sundays at 10" changes a time, and leaves nothing out."""
    if not all(isinstance(rule, OnDays) and rule.times for rule in schedule.rules):
        return
    times = {time % 86400 for rule in schedule.rules if isinstance(rule, OnDays) for time in rule.times}
    for exclusion in schedule.exceptions:
        if (
            exclusion.hours
            and exclusion.hours[1] == exclusion.hours[0] + 1
            and exclusion.hours[0] not in times
        ):
            extent = extent_of(fact for fact in facts if fact.slot == "except")
            words = context.words(extent)
            context.refuse(
                "unsupported",
                Text(
                    f'"{words}" leaves out a time that the job does not have.',
                    f"“{words}”排除的时间本来就不执行。",
                ),
                extent,
                Text(
                    'Give each day its time: "weekdays at 9am and weekends at 10am".',
                    "请分别说明，例如“工作日9点，周末10点”。",
                ),
            )
