"""Long texts of the sort that people paste, at the limit of an utterance. It imports nothing of cronpro's."""

from collections.abc import Iterator
from itertools import count

_LENGTH = 10_000
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")


def _email() -> Iterator[str]:
    yield "Subject: Notes from the planning call\n\nHello all,\n\n"
    yield from _prose()


def _prose() -> Iterator[str]:
    for number in count(1):
        yield (
            f"Item {number} was discussed on {_DAYS[number % 5]} at {number % 11 + 1}pm. The supplier expects"
            f" to ship {number * 40} units by {number % 28 + 1} March, and the budget is unchanged.\n\n"
        )


def _log() -> Iterator[str]:
    for number in count(1):
        clock = f"09:{number // 60:02}:{number % 60:02}"
        yield f"2026-03-02 {clock} INFO worker-{number % 7} did batch {number} in {number * 13 % 900} ms\n"


def paste(kind: str, request: str = "") -> str:
    """An `email`, a `log` or `prose`, under a request or bare."""
    text, pieces = request, {"email": _email, "log": _log, "prose": _prose}[kind]()
    while len(text) < _LENGTH:
        text += next(pieces)
    return text[:_LENGTH]
