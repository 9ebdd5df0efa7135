"""Where a repeat starts and stops, and what it leaves out."""

from collections.abc import Iterator

from cronpro.nlp.clauses.building import Match, Token, builds, finished
from cronpro.nlp.clauses.numbers import lengths_in
from cronpro.nlp.clauses.values import (
    And,
    Count,
    Dates,
    Emphasis,
    Except,
    Lasting,
    Length,
    MakeUpDays,
    Now,
    OpenEnd,
    Start,
    Until,
)


@builds("NOW")
def now(match: Match) -> Iterator[Now]:
    yield Now()


@builds("start", "weak_start", "range_start")
def start(match: Match) -> Iterator[Start]:
    yield Start(finished(match.parts))


@builds("inclusive", "after_the_end", "in_all", "enough", "only")
def firmly(match: Match) -> Iterator[Token]:
    yield Token("FIRM", "")


@builds("until", "weak_until")
def until(match: Match) -> list[Until]:
    return match.parts.values(Until) or [Until(finished(match.parts), match.has("THROUGH_THE_END", "FIRM"))]


@builds("rest_of", "range_end", "range_end_today")
def through(match: Match) -> Iterator[Until]:
    yield Until(finished(match.parts), inclusive=True)


@builds("current_period")
def current_period(match: Match) -> Iterator[Dates]:
    match match.token("PERIOD"):
        case "week" | "month" | "quarter" | "year" as unit:
            yield Dates(period=(unit, 0))
        case _:
            yield Dates(offset=0)


@builds("deadline")
def deadline(match: Match) -> Iterator[OpenEnd]:
    yield OpenEnd(finished(match.parts), "before")


@builds("after")
def after(match: Match) -> Iterator[OpenEnd]:
    yield OpenEnd(finished(match.parts), "after")


@builds("lasting", "weak_lasting")
def lasting(match: Match) -> Iterator[Lasting]:
    yield Lasting(lengths_in(match)[0])


@builds("counted_days")
def counted_days(match: Match) -> Iterator[object]:
    days = match.parts.days
    each = 2 if days.weekdays == (5, 6) else 1
    yield from (days._replace(repeat=True), Lasting(Length("match", days=match.numbers[0] * each)))


@builds("count", "weak_count")
def count(match: Match) -> Iterator[Count]:
    yield Count(match.numbers[0], match.has("FIRM", "IN_TOTAL", "ENOUGH", "CUE") or "next" in match.text)


@builds("emphasis", "own_zone", "ruled_out")
def emphasis(match: Match) -> Iterator[Emphasis]:
    yield Emphasis()


@builds("make_up_days")
def make_up_days(match: Match) -> Iterator[MakeUpDays]:
    yield MakeUpDays()


@builds("except_mark", "also_at")
def and_(match: Match) -> Iterator[And]:
    yield And()


@builds("excepted_part", "excepted_days")
def excepted_part(match: Match) -> Iterator[object]:
    yield from finished(match.parts)


@builds("exception", "weak_exception", "run_on_exception")
def exception(match: Match) -> Iterator[Except]:
    yield Except(finished(match.parts))
