"""Facts that change how a repeat goes on: a first time of its own, and days with another time."""

from cronpro.nlp.clauses import (
    CYCLE,
    DATING,
    NAMED_DAY,
    PACED,
    REPEATING,
    TIMING,
    Fact,
    extent_of,
    first,
    slots_of,
    values,
)
from cronpro.nlp.context import Context
from cronpro.nlp.resolve.repeats import refuse_unsupported


def with_first_time(facts: list[Fact]) -> list[Fact]:
    """In "on 1 December, and every month after that", the date is the repeat's start."""
    cut = next((index for index, fact in enumerate(facts) if fact.slot == "and"), 0)
    once, repeat = facts[:cut], facts[cut + 1 :]
    if not cut and (every := first(facts, "every")) and every.value.unit != "year":
        # 下周三提醒我开会，以后每周一次
        once = [fact for fact in facts if fact.end + 2 < every.start]
        repeat = [fact for fact in facts if fact not in once]
        if "period" not in slots_of(once) or slots_of(once).isdisjoint(NAMED_DAY):
            return facts
    before, after = slots_of(once), slots_of(repeat)
    if not after & (CYCLE | {"interval"}) or before & REPEATING or after & {"and", "start"}:
        return facts
    other_days = after & NAMED_DAY and values(once, "weekdays") != values(repeat, "weekdays")
    if other_days or after & NAMED_DAY - {"weekdays"} or after & (TIMING - PACED):
        return facts
    starting = DATING | {"which", "per", "lunar"} | (TIMING if "interval" in after else frozenset())
    start = tuple(fact for fact in once if fact.slot in starting)
    if not start:
        return facts
    if slots_of(start).isdisjoint(DATING) and "until" in after:
        repeat.append(Fact("offset", 0, *extent_of(start)))
    return [*repeat, *(fact for fact in once if fact not in start), Fact("start", start, *extent_of(start))]


def with_other_times(facts: list[Fact], context: Context) -> list[Fact]:
    """ "Every day at 7am, but 9am on Sundays" leaves out Sunday's 7am, and adds its 9am."""
    usual = [fact for fact in facts if fact.slot == "clock"]
    found = first(facts, "except")
    if (
        found
        and len(usual) == 2
        and usual[0].start < found.start < usual[1].start
        and not first(found.value, "clock")
    ):
        # "…except Fridays, then 4pm"
        if any(fact.slot in NAMED_DAY and fact.start > found.start for fact in facts):
            refuse_unsupported(extent_of(facts), context)
        late = usual.pop()
        whole = found._replace(value=(*found.value, late))
        facts = [
            whole if fact is found else fact for fact in facts if fact is not late and fact.slot != "and"
        ]
        found = whole
    if not found or len(usual) != 1 or slots_of(facts) & (PACED | {"and", "lead"}):
        return facts
    other = first(found.value, "clock")
    if not other or slots_of(found.value) - {"repeat", "habit", "weekend"} != {"clock", "weekdays"}:
        return facts
    if other.value[:2] == usual[0].value[:2]:
        return facts
    days = [fact for fact in found.value if fact.slot == "weekdays"]
    left_out = found._replace(value=(*days, usual[0]))
    added = [Fact("and", 1, *found.extent), Fact("repeat", 1, *found.extent), Fact("each", 1, *found.extent)]
    return [*(left_out if fact is found else fact for fact in facts), *added, *days, other]
