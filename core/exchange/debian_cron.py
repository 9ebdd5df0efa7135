"""Where Debian's cron (Ubuntu's too) reads a crontab otherwise than cronie does, after its 3.0pl1-162."""

import os
import re
from functools import lru_cache

# What a new crontab and the stock /etc/crontab begin with there.
_HEADINGS = (
    "# Edit this file to introduce tasks to be run by cron.",
    "# /etc/crontab: system-wide crontab",
)
_INSTALLED = "/var/lib/dpkg/info/cron.md5sums"

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_NUMBERS = {name: n for n, name in enumerate(_MONTHS, 1)} | {name: n for n, name in enumerate(_WEEKDAYS)}
_FIELD_RANGES = ("0-59", "0-23", "1-31", "1-12", "0-7")
_VALUE = rf"(?:[0-9]{{1,2}}|{'|'.join(_NUMBERS)})"
_ITEM = rf"(?:(?:\*|{_VALUE}-{_VALUE})(?:/[0-9]+)?|{_VALUE})"
# It skips whatever follows a field's list, from a # or a ~ on.
_FIELD = re.compile(rf"({_ITEM}(?:,{_ITEM})*)(?:[#~].*)?")


def is_installed() -> bool:
    return os.path.exists(_INSTALLED)


def wrote(crontab: str) -> bool:
    return any(heading in crontab for heading in _HEADINGS)


def command(text: str) -> str:
    """In the command, but not in its input, two backslashes are one."""
    return text.replace("\\\\", "\\")


def value(text: str) -> str:
    """A variable loses its trailing blanks even inside quotes, and then a second pair of quotes."""
    text = text.rstrip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


@lru_cache(maxsize=16384)
def timing(typed: str) -> str | None:
    """Fields that mean to any cron what these mean to Debian's, or None if it never fires them.

    Fields that it would refuse cannot have run there, and are left as they are.
    """
    found = [_FIELD.fullmatch(field) for field in typed.split()]
    lists = [field[1] for field in found if field]
    if len(lists) != len(_FIELD_RANGES):
        return typed
    minute, hour, day, month, weekday = map(_without_backward_ranges, lists, _FIELD_RANGES)
    if not (day.startswith("*") or weekday.startswith("*")) and (day or weekday):
        # Either may match, so the one that is left decides alone.
        day, weekday = day or "*", weekday or "*"
    fields = (minute, hour, day, month, weekday)
    return " ".join(fields) if all(fields) else None


def _without_backward_ranges(field: str, whole: str) -> str:
    """A range that ends before it starts holds nothing, and sun is always 0."""

    if "-" not in field:
        return field

    def is_backward(item: str) -> bool:
        ends = [_NUMBERS[end] if end in _NUMBERS else int(end) for end in re.findall(_VALUE, item)[:2]]
        return "-" in item and ends[0] > ends[1]

    kept = ",".join(item for item in field.split(",") if not is_backward(item))
    # A leading star changes how days combine, so a field must not gain one.
    return kept if field.startswith("*") else re.sub(r"^\*", whole, kept)
