"""JSON on standard output, and the characters that must never reach a terminal."""

import json
import re
import sys
from collections.abc import Iterator, Mapping

from pydantic_core import to_json

from cronpro.core.operations.replies.lazy import BATCH, LazyList

# Control characters, line separators, and the marks that reorder text.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def _plain(value: object) -> object:
    """A reply may hold a lazy list, or a model such as a job's policy."""
    return list(value) if isinstance(value, LazyList) else vars(value)


encoded = json.JSONEncoder(ensure_ascii=False, default=_plain).encode


def escaped(line: str) -> str:
    """A line of JSON that means the same, and is safe to show."""
    return line if line.isprintable() else UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line)


def print_json(reply: Mapping[str, object]) -> None:
    sys.stdout.writelines(map(escaped, _pieces(reply)))
    print(flush=True)


def _pieces(reply: Mapping[str, object]) -> Iterator[str]:
    """A long list goes out a slice at a time, so that it is never in memory whole."""
    yield "{"
    for number, (name, value) in enumerate(reply.items()):
        yield f"{', ' * bool(number)}{encoded(name)}: "
        if isinstance(value, list | LazyList) and len(value) > BATCH:
            for start in range(0, len(value), BATCH):
                yield ("," if start else "[") + to_json(value[start : start + BATCH])[1:-1].decode()
            yield "]"
        else:
            yield encoded(value)
    yield "}"
