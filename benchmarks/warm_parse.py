"""The median time of one parse in a warm process, in seconds: python warm_parse.py READER SOURCE.

SOURCE is a folder of phrases, or a file that is one text.
Each reader goes from words to a schedule's description in memory, and works out no list of fire times.
"""

import json
import logging
import statistics
import sys
import time
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

_PASSES = 3
_EVERY_NTH = 40


def cronpro(text: str, now: datetime) -> partial[object]:
    from cronpro.nlp.reader import read
    from cronpro.nlp.reading import Utterance

    return partial(read, Utterance(text, now, str(now.tzinfo)))


def grammar(text: str, now: datetime) -> partial[object]:
    """cronpro's first steps alone: its clauses and frames."""
    from cronpro.nlp.clauses.scan import Scanned
    from cronpro.nlp.frames.matching import segments_of

    return partial(lambda: segments_of(Scanned(text)))


def recurrent(text: str, now: datetime) -> partial[object]:
    from recurrent.event_parser import RecurringEvent

    return partial(RecurringEvent(now_date=now.replace(tzinfo=None)).parse, text)


def jionlp(text: str, now: datetime) -> partial[object]:
    from jionlp import parse_time

    return partial(parse_time, text, time_base=now.replace(tzinfo=None))


def seconds(reader: str, case: dict[str, str]) -> float:
    now = datetime.fromisoformat(case["now"])
    with suppress(LookupError):
        now = now.astimezone(ZoneInfo(case["timezone"]))
    parse = globals()[reader](case["text"], now)
    began = time.perf_counter()
    # The peers raise at words that they cannot read. That is their answer, and is timed as one.
    with suppress(*([] if reader in ("cronpro", "grammar") else [Exception])):
        parse()
    return time.perf_counter() - began


def cases_in(source: Path) -> list[dict[str, str]]:
    if source.is_file():
        return [{"text": source.read_text("utf-8"), "now": "2026-03-02T10:00:00+00:00", "timezone": "UTC"}]
    lines = [line for file in sorted(source.glob("*.jsonl")) for line in file.read_text("utf-8").splitlines()]
    return list(map(json.loads, lines[::_EVERY_NTH]))


if __name__ == "__main__":
    # JioNLP logs a traceback for many phrases. Printing that is no part of parsing.
    logging.disable()
    cases = cases_in(Path(sys.argv[2]))
    warming, *passes = ([seconds(sys.argv[1], case) for case in cases] for _ in range(1 + _PASSES))
    print(statistics.median(map(statistics.median, zip(*passes, strict=True))))
