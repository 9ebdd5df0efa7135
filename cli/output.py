"""JSON on standard output, and the characters that must never reach a terminal."""

import json
import re

# Control characters, line separators, and the marks that reorder text.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def escaped(line: str) -> str:
    """A line of JSON that means the same, and is safe to show."""
    return line if line.isprintable() else UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line)


def print_json(reply: object) -> None:
    print(escaped(json.dumps(reply, ensure_ascii=False)), flush=True)
