"""Telling Chinese characters from others. A pattern with their range takes milliseconds to compile."""

import re
from itertools import groupby


def is_han(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff"


def count(text: str) -> int:
    return 0 if text.isascii() else sum(map(is_han, text))


def words_in(text: str) -> list[str]:
    """Each run of Chinese characters, and each run of other letters and digits."""
    words = re.findall(r"[^\W_]+", text)
    return words if text.isascii() else ["".join(run) for word in words for _, run in groupby(word, is_han)]
