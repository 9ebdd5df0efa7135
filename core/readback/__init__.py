"""The read-back: a schedule in words that the parser reads as the same schedule."""

from cronpro.core.errors import Language
from cronpro.core.schedule import Schedule


def describe(schedule: Schedule, language: Language, *, home: str | None = None, brief: bool = False) -> str:
    """Names the zone unless it is `home`. `brief` leaves out the moment that a repeat counts from."""
    from cronpro.core.readback import chinese, english

    words = (chinese.describe if language == "zh" else english.describe)(schedule, brief)
    if schedule.timezone == home:
        return words
    return f"{words}（{schedule.timezone}）" if language == "zh" else f"{words} ({schedule.timezone})"
