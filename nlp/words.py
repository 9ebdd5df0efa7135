"""Splits normalised text into words, and gives each the classes that start there.

Most classes come from the lexicon. Those that go by a word's shape or place are worked out here:

    DIGITS, SHORT_NUMBER, TWO_DIGITS, HOUR, LATE_HOUR, FIVES, YEAR, COMPACT_TIME, COMPACT_DATE
    LETTERS, PLURAL, GERUND, CODE, PLACE, LIST_NUMBER, STOP, and some of QUESTION_WORD
    TOKEN (anything), WORD (a whole word, hyphens and all)
    JOINED, SPACED, CAPITAL, ZERO_LED, END (which take no word, and only say something about the next)
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache

from cronpro.core.schedule import zones
from cronpro.grammar.lexicon import TOKEN, Lexicon, Matches

_ONE, _NONE = (1, ""), (0, "")
_SENTENCE_ENDS = frozenset("\n。!?")
_PAUSES = frozenset(",;:.")
_LONGEST_PLACE = 10
# A slip is looked for only in long words, where it cannot be another word.
_SLIPPING = ("WEEKDAY", "WEEKDAYS", "MONTH", "RELATIVE_DAY", "RELATIVE_NIGHT", "UNIT", "PART", "ADVERB")
_SHORTEST_SLIP = 6


class Word:
    """`start` and `end` are offsets in the text. `meant` is the word of time that this one is a slip for."""

    __slots__ = ("end", "matches", "meant", "start", "text")

    def __init__(self, text: str, start: int, end: int) -> None:
        self.text, self.start, self.end = text, start, end
        self.matches: Matches = {}
        self.meant = ""

    def is_a(self, *classes: str) -> bool:
        return not self.matches.keys().isdisjoint(classes)

    def value(self, word_class: str) -> str:
        return self.matches[word_class][1]

    def length(self, word_class: str) -> int:
        return self.matches[word_class][0]


def words_of(plain: str, original: str, lexicons: Sequence[Lexicon]) -> list[Word]:
    """The last word is empty, and marks the END."""
    words = [Word(found[0], *found.span()) for found in TOKEN.finditer(plain)]
    words.append(Word("", len(plain), len(plain)))
    previous_end = -1
    for word in words:
        word.matches = dict(_shapes(word.text))
        word.matches["JOINED" if word.start == previous_end else "SPACED"] = _NONE
        previous_end = word.end
        if original[word.start : word.start + 1].isupper():
            word.matches["CAPITAL"] = _NONE
            if original[word.start : word.end].isupper() and re.fullmatch("x...|..", word.text):
                word.matches["CODE"] = (1, word.text)
    for lexicon in lexicons:
        _look_up(words, lexicon)
    for index in reversed(range(len(words) - 1)):
        _mark_punctuation(words, index)
        if words[index].text in ("不", "没") and index:
            _mark_either_or(words, index)
        if "ZONE_NOUN" in words[index].matches:
            _mark_place(words, index, original)
    return words


@lru_cache(maxsize=4096)
def _shapes(text: str) -> Matches:
    if not text:
        return {"END": _NONE}
    classes = ["TOKEN"]
    if text.isalnum() or text[0] == "\x01":
        classes.append("WORD")
    if text.isascii() and text.isalpha():
        classes += ["LETTERS"] + ["PLURAL"] * text.endswith("s")
        classes += ["GERUND"] * text.endswith("ing")
    if not (text.isascii() and text.isdigit() and len(text) <= 12):
        return dict.fromkeys(classes, _ONE)
    size, number = len(text), int(text)
    shapes = {
        "DIGITS": True,
        "SHORT_NUMBER": size <= 2,
        "TWO_DIGITS": size == 2,
        "HOUR": size <= 2 and number <= 24,
        "LATE_HOUR": size == 2 and not 10 <= number <= 12 and number < 24,
        "FIVES": size == 2 and number < 60 and number % 5 == 0,
        "YEAR": size == 4 and 1900 <= number < 2500,
        "COMPACT_TIME": size in (3, 4) and number // 100 <= (9 if size == 3 else 24) and number % 100 < 60,
        "COMPACT_DATE": bool(re.fullmatch(r"20\d\d(0[1-9]|1[0-2])[0-3]\d", text)),
    }
    matches = dict.fromkeys(classes, _ONE) | {name: (1, text) for name, fits in shapes.items() if fits}
    return matches | ({"ZERO_LED": _NONE} if size > 1 and text[0] == "0" else {})


def _look_up(words: list[Word], lexicon: Lexicon) -> None:
    """Of the entries in one class, the longest counts."""
    for index, word in enumerate(words):
        key, following = word.text, index + 1
        if len(key) >= _SHORTEST_SLIP and key not in lexicon.matches and key.isascii():
            word.meant = _meant(key, lexicon)
            key = word.meant or key
        word.matches.update(lexicon.matches.get(key, ()))
        while key in lexicon.openings:
            key = f"{key} {words[following].text}"
            following += 1
            word.matches.update(lexicon.matches.get(key, ()))


def _one_letter_less(text: str) -> set[str]:
    return {text[:cut] + text[cut + 1 :] for cut in range(1, len(text))}


@cache
def _slips(lexicon: Lexicon) -> dict[str, str]:
    """Each long word of time, by itself and by what is left when it loses a letter."""
    targets = [
        key
        for key, matches in lexicon.matches.items()
        if len(key) >= _SHORTEST_SLIP and key.isalpha() and not matches.keys().isdisjoint(_SLIPPING)
    ]
    return {slip: key for key in reversed(targets) for slip in (*_one_letter_less(key), key)}


def _meant(text: str, lexicon: Lexicon) -> str:
    if len(text) > 12:
        return ""
    slips = _slips(lexicon)
    return next((slips[each] for each in (text, *sorted(_one_letter_less(text))) if each in slips), "")


def _mark_punctuation(words: list[Word], index: int) -> None:
    """Later words are marked first, so that a word can take in those that are joined to it."""
    word, after = words[index], words[index + 1]
    opens_line = index == 0 or words[index - 1].text == "\n"
    joined = "JOINED" in after.matches and after.text.isascii() and "WORD" in after.matches
    if "ABBREVIATION" in word.matches and "END" not in words[index + word.length("ABBREVIATION")].matches:
        word.matches["WORD"] = (word.length("ABBREVIATION"), "")
    elif "WORD" in word.matches and word.text.isascii() and "JOINED" in after.matches:
        beyond = words[min(index + 2, len(words) - 1)]
        if joined:
            word.matches["WORD"] = (1 + after.length("WORD"), "")
        elif (
            after.text in ("-", "'", "&")
            and {"JOINED", "LETTERS"} <= beyond.matches.keys()
            and beyond.text != "s"
        ):
            word.matches["WORD"] = (2 + beyond.length("WORD"), "")
        elif (
            after.text in (".", ")", "、")
            and opens_line
            and word.is_a("SHORT_NUMBER")
            and not beyond.is_a("DIGITS")
        ):
            word.matches["LIST_NUMBER"] = word.matches["WORD"] = (2, "")
    elif word.text in _SENTENCE_ENDS:
        word.matches["STOP"] = (1, "sentence")
    elif word.text in _PAUSES:
        between_digits = joined and "DIGITS" in after.matches and "DIGITS" in words[index - 1].matches
        within_number = between_digits and (word.text != "," or len(after.text) == 3)
        if not (within_number or (joined and word.text == "." and "JOINED" in word.matches)):
            word.matches["STOP"] = (1, "sentence" if word.text == "." else word.text)
    elif word.text in ("-", "|") and word.is_a("SPACED") and after.is_a("SPACED") and not opens_line:
        word.matches["STOP"] = (1, ",")


def _mark_either_or(words: list[Word], negation: int) -> None:
    """A word said on both sides of 不 or 没 asks a question: 上不上, 去没去."""
    before, after = words[negation - 1], words[negation + 1]
    if before.text == after.text and before.text.isalpha() and not before.is_a("NEGATION", "VAGUE"):
        before.matches.setdefault("QUESTION_WORD", (3, ""))


def _mark_place(words: list[Word], noun: int, original: str) -> None:
    """The longest name of a place that ends at a word such as "time"."""
    for index in range(max(noun - _LONGEST_PLACE, 0), noun):
        name = unicodedata.normalize("NFKC", original[words[index].start : words[noun - 1].end])
        if zone := zones.of_place(" ".join(name.lower().split())):
            words[index].matches["PLACE"] = (noun - index, zone)
            return
