"""The instants of one day's clock times, as spans: ascending ranges of epoch seconds."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, tzinfo
from functools import lru_cache
from hashlib import blake2b
from heapq import heapify, heappop, heapreplace

from cronpro.core.schedule import zones
from cronpro.core.schedule.model import DAY, HOUR, MINUTE, RandomTime, Window


@lru_cache(maxsize=4096)
def _steady_midnight(day: date, tz: tzinfo) -> int | None:
    """The day's first instant, if the clock does not change on that day or the next."""
    midnight = zones.instant(zones.wall(day, 0, tz))
    offsets = {
        datetime.fromtimestamp(midnight + lapse, tz).utcoffset() for lapse in (-3 * HOUR, DAY, 2 * DAY)
    }
    return midnight if len(offsets) == 1 else None


def instant(day: date, seconds: int, tz: tzinfo) -> int:
    midnight = _steady_midnight(day, tz)
    return zones.instant(zones.wall(day, seconds, tz)) if midnight is None else midnight + seconds


def showing(day: date, hours: tuple[int, int], tz: tzinfo) -> list[tuple[int, int]]:
    """The stretches `[start, stop)` in which the clock shows these hours of a day."""
    (start, stop), midnight = hours, _steady_midnight(day, tz)
    if midnight is not None:
        return [(midnight + start, midnight + stop)]
    return zones.showing(zones.wall(day, start, tz), zones.wall(day, stop, tz))


def as_spans(values: Sequence[int]) -> list[range]:
    """Ascending numbers, gathered into evenly spaced stretches."""
    found: list[range] = []
    for value in values:
        if found and (len(found[-1]) == 1 or value - found[-1][-1] == found[-1].step):
            found[-1] = range(found[-1].start, value + 1, value - found[-1][-1])
        else:
            found.append(range(value, value + 1))
    return found


def at_clocks(day: date, clocks: Sequence[range], tz: tzinfo, *, fixed: bool) -> list[range]:
    """Fixed times fire once whatever the clock does. Others fire whenever it shows them, as in cron."""
    midnight = _steady_midnight(day, tz)
    if midnight is not None:
        return [range(midnight + span.start, midnight + span.stop, span.step) for span in clocks]
    readings = (zones.wall(day, seconds, tz) for span in clocks for seconds in span)
    if fixed:
        return as_spans(sorted(set(map(zones.instant, readings))))
    return as_spans(sorted(stamp for reading in readings for stamp in zones.instants(reading)))


def is_fixed(window: Window) -> bool:
    """Whether its steps are set times of day, which fire once whatever the clock does."""
    return window.on_clock and window.every > HOUR


def through_window(day: date, window: Window, tz: tzinfo) -> list[range]:
    if window.on_clock:
        clocks = [range(window.start, window.end + 1, window.every)]
        return at_clocks(day, clocks, tz, fixed=is_fixed(window))
    # A window to the day's end takes in the extra hour of a long day.
    stop = instant(day, DAY, tz) if window.end == DAY - 1 else instant(day, window.end, tz) + 1
    span = range(instant(day, window.start, tz), stop, window.every)
    return [span] if span else []


def drawn(day: date, random: RandomTime) -> int:
    """The day's clock time. A hash, unlike `random`, gives the same draw in every version of Python."""
    digest = blake2b(f"{random.seed} {day}".encode(), digest_size=8).digest()
    return random.start + int.from_bytes(digest) % ((random.end - random.start) // MINUTE + 1) * MINUTE


def after(span: range, moment: int) -> range:
    return span if span.start > moment else span[(moment - span.start) // span.step + 1 :]


def through(span: range, moment: int) -> range:
    return range(span.start, min(span.stop, moment + 1), span.step)


def up_to(spans: Iterable[range], moment: float) -> Iterator[range]:
    for span in spans:
        if span.start > moment:
            return
        yield span if span[-1] <= moment else through(span, int(moment))


def merged(sources: Iterable[Iterator[range]]) -> Iterator[range]:
    """The union of ascending sources, with each instant once."""
    heap = [
        (span.start, index, span, rest) for index, rest in enumerate(sources) if (span := next(rest, None))
    ]
    heapify(heap)
    latest: int | None = None
    while heap:
        _, index, span, rest = heap[0]
        part = through(span, min(entry[0] for entry in heap[1:3])) if len(heap) > 1 else span
        following = span[len(part) :] or next(rest, None)
        if following:
            heapreplace(heap, (following.start, index, following, rest))
        else:
            heappop(heap)
        if fresh := (part if latest is None else after(part, latest)):
            latest = fresh[-1]
            yield fresh


def outside(span: range, gaps: Iterable[tuple[int, int]]) -> list[range]:
    """What is left of a span without the stretches `[start, stop)`."""
    parts = [span]
    for start, stop in gaps:
        parts = [
            piece for part in parts for piece in (through(part, start - 1), after(part, stop - 1)) if piece
        ]
    return parts
