"""The value of a number as the grammar matched it: 1.5, forty-two, twenty-first, 四十二, 廿五, 二〇二七."""

import re
from fractions import Fraction

_ONES = "zero one two three four five six seven eight nine ten eleven twelve"
_TEENS = "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_RANKS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_WORDS = {
    **{word: value for value, word in enumerate(f"{_ONES} {_TEENS}".split())},
    **{word: value * 10 for value, word in enumerate(_TENS.split(), 2)},
    **{word: value for value, word in enumerate(_RANKS.split(), 1)},
    "fourty": 40,
    "twentieth": 20,
    "thirtieth": 30,
    **{character: value for value, character in enumerate("零一二三四五六七八九")},
    "〇": 0,
    "两": 2,
    "俩": 2,
    "仨": 3,
    "元": 1,
    "廿": 20,
    "卅": 30,
}
_SCALES = {"hundred": 100, "thousand": 1000, "十": 10, "百": 100, "千": 1000}
_TOKENS = "|".join(sorted([*_WORDS, *_SCALES], key=len, reverse=True))


def value_of(text: str) -> int | Fraction | None:
    """None for numerals that make no one number, such as 三五."""
    if text.isdecimal() and text.isascii():
        return int(text)
    if text[0] in "0123456789.":
        return Fraction(text.replace(",", ""))
    if text.endswith("点五"):
        whole = value_of(text[:-2])
        return None if whole is None else whole + Fraction(1, 2)
    tokens = re.findall(_TOKENS, re.sub("[0o]", "〇", text) if not text.isascii() else text)
    if len(tokens) == 4 and not text.isascii() and all(_WORDS.get(token, 10) < 10 for token in tokens):
        return int("".join(str(_WORDS[token]) for token in tokens))
    total = pending = 0
    for token in tokens:
        if token in _SCALES:
            total, pending = total + (pending or 1) * _SCALES[token], 0
        elif pending == 20 and _WORDS[token] >= 10:
            total, pending = 2000, _WORDS[token]  # twenty twenty-seven
        elif pending % 10:
            return None
        else:
            pending += _WORDS[token]
    if len(text) > 2 and text[-2] == "百":
        pending *= 10  # 一百二 is 120
    return total + pending if tokens else None
