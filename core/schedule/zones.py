"""Time zones by name, and the one place that decides skipped and repeated clock times."""

import os
import re
from bisect import bisect_left
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

from cronpro.core.errors import CronproError, Text


@cache
def zone(name: str) -> tzinfo:
    """The zone with exactly this name: an IANA one, or an offset such as UTC+8 or UTC+5:30."""
    offset = re.fullmatch(r"UTC([+-])(1[0-4]|\d)(?::([0-5]\d))?", name)
    if offset:
        span = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-span if offset[1] == "-" else span, name)
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise _unknown(name) from None


def find(typed: str) -> str:
    """The proper name of a zone as someone typed it: asia/tokyo, GMT+08:00, New York, 北京."""
    from unicodedata import normalize

    name = normalize("NFKC", typed).strip()
    offset = re.fullmatch(r"(?:utc|gmt)?\s*([+-])\s*(\d\d?)(?::?(\d\d))?", name, re.IGNORECASE)
    if offset:
        minutes = f":{offset[3]}" if int(offset[3] or 0) else ""
        name = f"UTC{offset[1]}{int(offset[2])}{minutes}"
    elif name != "UTC" and not _is_exact(name):
        words = name.lower().split()
        name = _spellings().get("_".join(words)) or of_place(" ".join(words)) or name
    zone(name)
    return name


@cache
def _countries() -> dict[str, str]:
    from importlib.resources import files

    rows = files("tzdata").joinpath("zoneinfo/zone.tab").read_text("utf-8").splitlines()
    return {row.split("\t")[2]: row[:2] for row in rows if not row.startswith("#")}


def country_of(name: str) -> str | None:
    return _countries().get(name)


@cache
def _places() -> dict[str, str]:
    found: dict[str, str] = {}
    for filename in ("places.txt", "other_places.txt"):
        with open(os.path.join(os.path.dirname(__file__), "data", filename), encoding="utf-8") as file:
            for line in file.read().splitlines():
                if line and not line.startswith("#"):
                    name, _, places = line.partition(": ")
                    found.update(dict.fromkeys(places.split(", "), name))
    return found


def of_place(name: str) -> str | None:
    """The zone of a city, region or country, named in lower case and NFKC with single spaces."""
    return _places().get(name)


def _is_exact(name: str) -> bool:
    # A file system that ignores case would open any spelling.
    if "/" not in name or not all(part[:1].isupper() and not part.isupper() for part in name.split("/")):
        return False
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return False
    return True


@cache
def _spellings() -> dict[str, str]:
    names = sorted(available_timezones())
    cities = {name.rpartition("/")[2].lower(): name for name in names if name.count("/") == 1}
    # The database's own EST and MST never change their clocks, which is not what people mean by them.
    common = {"utc": "UTC", "gmt": "UTC"}
    return cities | {name.lower(): name for name in names} | common | US_ZONES


US_ZONES = {
    f"{letter}{ending}": name
    for letter, name in {
        "e": "America/New_York",
        "c": "America/Chicago",
        "m": "America/Denver",
        "p": "America/Los_Angeles",
    }.items()
    for ending in ("t", "st", "dt")
    if f"{letter}{ending}" != "cst"
}


@lru_cache(maxsize=64)  # It is slow, and a store may have thousands of jobs in one unknown zone.
def _nearest(name: str) -> str:
    from difflib import get_close_matches

    spellings = {place.replace(" ", "_"): name for place, name in _places().items()} | _spellings()
    close = get_close_matches(name.lower().replace(" ", "_")[:60], spellings, n=5, cutoff=0.75)
    return ", ".join(list(dict.fromkeys(spellings[key] for key in close))[:3])


def _unknown(name: str) -> CronproError:
    nearest = _nearest(name)
    hint = (
        Text(f"Did you mean {nearest}?", f"是不是 {nearest}？")
        if nearest
        else Text("Use a name such as Asia/Shanghai or UTC+8.", "请用 Asia/Shanghai 或 UTC+8 这样的名称。")
    )
    return CronproError(
        "unknown_timezone", Text(f"Unknown time zone {name!r}.", f"未知时区 {name!r}。"), hint
    )


def wall(day: date, seconds: int, tz: tzinfo) -> datetime:
    """The clock reading so many seconds into a day. It may be one that never shows, or shows twice."""
    return datetime.combine(day, time(), tz) + timedelta(seconds=seconds)


def instants(reading: datetime) -> tuple[int, ...]:
    """Each instant at which the clock shows this reading: none in a gap, two when clocks go back."""
    first, second = int(reading.timestamp()), int(reading.replace(fold=1).timestamp())
    if first == second:
        return (first,)
    return (first, second) if first < second else ()


def instant(reading: datetime) -> int:
    """When a fixed clock time fires: the first time it shows, or at the end of the gap that skips it."""
    high, low = int(reading.timestamp()), int(reading.replace(fold=1).timestamp())
    return high if high <= low else change_between(low, high, reading.tzinfo)


def offset_at(stamp: int, tz: tzinfo | None) -> timedelta:
    return datetime.fromtimestamp(stamp, tz).utcoffset() or timedelta()


def change_between(low: int, high: int, tz: tzinfo | None) -> int:
    """The instant at which the clock takes the offset that it has at `high`."""
    after = offset_at(high, tz)
    return low + bisect_left(range(low, high), True, key=lambda stamp: offset_at(stamp, tz) == after)


def showing(start: datetime, stop: datetime) -> list[tuple[int, int]]:
    """When the clock shows a reading in `[start, stop)`: two stretches, if it goes back over either end."""
    starts, stops = instants(start), instants(stop)
    if len(starts) == len(stops) == 2:
        return [(starts[0], stops[0]), (starts[1], stops[1])]
    if len(starts) == 2:
        return [(starts[0], change_between(starts[0], starts[1], start.tzinfo)), (starts[1], instant(stop))]
    if len(stops) == 2:
        return [(instant(start), stops[0]), (change_between(stops[0], stops[1], stop.tzinfo), stops[1])]
    return [(instant(start), instant(stop))]


def seconds_of_day(moment: datetime) -> int:
    return moment.hour * 3600 + moment.minute * 60 + moment.second
