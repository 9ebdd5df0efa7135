"""How often, how soon, and how long before."""

from collections.abc import Iterator

from cronpro.nlp.clauses.building import Match, builds
from cronpro.nlp.clauses.numbers import length_of, lengths_in
from cronpro.nlp.clauses.values import (
    And,
    Clock,
    Dates,
    Frequency,
    Lead,
    Length,
    Number,
    Pace,
    Parts,
    Vague,
)

ONE_DAY = Length("day", days=1)


def cycle_of(length: Length) -> Dates | Pace:
    if length.unit in ("workday", "trading") and length.days == 1:
        return Dates(kind="workday" if length.unit == "workday" else "trading", repeat=True)
    if length._replace(part=None) == ONE_DAY:
        return Dates(daily=True)
    return (
        Pace(length) if length.is_elapsed or (length.seconds and not length.months) else Dates(every=length)
    )


@builds("interval", "spaced", "interval_once", "length_as_interval")
def interval(match: Match) -> Iterator[object]:
    if match.parts.days.weekdays:
        yield from alternate_weekday(match)
        return
    yield from match.parts.all(Dates)
    yield from map(cycle_of, lengths_in(match))


@builds("alternate")
def alternate(match: Match) -> Iterator[object]:
    days = match.parts.days
    unit = match.token("UNIT") or ("week" if days.weekdays else "day")
    yield from (days._replace(repeat=False), cycle_of(length_of(2, unit)), *match.parts.all(Parts))


@builds("alternate_weekday")
def alternate_weekday(match: Match) -> Iterator[Dates]:
    yield match.parts.days._replace(every=length_of(next(iter(match.numbers), 2), "week"))


@builds("rank_step")
def rank_step(match: Match) -> Iterator[object]:
    yield cycle_of(length_of(match.numbers[0], match.token("UNIT") or ""))


@builds("repeated_day", "every_part")
def repeated_day(match: Match) -> Iterator[object]:
    days = match.parts.days
    yield Dates(daily=True) if days.is_empty and not days.lunar else days._replace(repeat=True)
    yield from match.parts.only(Parts, Vague)


@builds("repeat")
def repeat(match: Match) -> Iterator[object]:
    yield from match.parts
    if match.parts.days.repeat or not match.parts.repeats:
        yield Dates(repeat=True)  # Placed over the whole clause, its "every" included


@builds("TWOFOLD")
def twofold(match: Match) -> Iterator[Dates]:
    yield Dates(twofold=match.value)


@builds("NIGHTLY")
def nightly(match: Match) -> Iterator[object]:
    yield from (Dates(daily=True), Parts(("night",)))


@builds("adverb")
def adverb(match: Match) -> Iterator[object]:
    yield from match.parts.without(Number)
    if said := match.token("ADVERB"):
        amount, unit = said.split()
        yield cycle_of(length_of(int(amount) * next(iter(match.numbers), 1), unit))


@builds("one_day_long")
def one_day_long(match: Match) -> Iterator[Dates]:
    yield Dates(daily=True)


@builds("frequency")
def frequency(match: Match) -> Iterator[object]:
    yield from match.parts
    yield from map(cycle_of, lengths_in(match))
    # In 每天吃三次 the count stays in the task, and is only looked ahead to.
    times = next(iter(match.numbers), None)
    if times != 1:
        yield Vague("times") if times is None else Frequency(times)


@builds("once_in", "unsure_delay")
def once_in(match: Match) -> Iterator[object]:
    yield from (Dates(delay=lengths_in(match)[0]), Vague("once"))


@builds("delay", "length_as_delay", "timer_length", "opening_length")
def delay(match: Match) -> Iterator[object]:
    for index, length in enumerate(lengths_in(match)):
        yield from [And()] * bool(index)
        yield Dates(delay=length)


@builds("ago")
def ago(match: Match) -> Iterator[Dates]:
    yield Dates(offset=-max(lengths_in(match)[0].days, 1))


@builds("weekdays_ahead")
def weekdays_ahead(match: Match) -> Iterator[object]:
    yield Dates(weekdays=match.parts.days.weekdays, which="coming")
    if weeks := match.numbers[0] - 1:
        yield Lead(1, length_of(weeks, "week"))


@builds("the_unit", "day_before", "the_day_after")
def one_unit(match: Match) -> Iterator[object]:
    length = length_of(1, match.token("UNIT") or "day")
    yield Lead(1, length) if match.has("NEXT_DAY") else length
    yield from match.parts.all(Parts)
    if match.has("NIGHTS"):
        yield Parts(("night",))


def _leads(direction: int, match: Match) -> Iterator[object]:
    # "A week, a day and an hour before" are three leads, where "an hour and ten minutes before" is one.
    for length in lengths_in(match, whole_days_apart=direction < 0):
        yield Lead(direction, length, match.has("ALSO", "ON_TIME"))
        if length.part:
            yield Parts((length.part,))
    yield from match.parts.only(Parts, Clock)


@builds("earlier", "days_before")
def earlier(match: Match) -> Iterator[object]:
    return _leads(-1, match)


@builds("later", "days_after")
def later(match: Match) -> Iterator[object]:
    return _leads(1, match)


@builds("VAGUE")
def vague(match: Match) -> Iterator[Vague]:
    yield Vague(match.value)


@builds("vague_often")
def vague_often(match: Match) -> Iterator[Vague]:
    yield Vague("often")


@builds("vague_when", "alternative", "bare_delay")
def vague_when(match: Match) -> Iterator[Vague]:
    yield Vague("when")


@builds("vague_time")
def vague_time(match: Match) -> Iterator[Vague]:
    yield Vague("time")
