"""The check for schedule-like words that the reading left in the task.

It does not depend on what the grammar understood, so a phrasing that the grammar lacks ends in a question.
"""

from collections.abc import Iterator

from cronpro.core.errors import Text
from cronpro.nlp.clauses import REPEATING, TIMING, Extent
from cronpro.nlp.context import Context
from cronpro.nlp.phrases import Hold, Phrase
from cronpro.nlp.segments import Segment
from cronpro.nlp.sentence import CUE, Sentence, blanked
from cronpro.nlp.task import Task


def _to_part_end(start: int, end: int, view: str, sentence: Sentence) -> Extent:
    limit = min(end + 60, len(view))
    stops = [
        found.start() for found in sentence.words["separator"].finditer(view, end, limit) if found[0] != "and"
    ]
    cue = view.find(CUE, end, limit)
    return start, min([*stops, limit if cue < 0 else cue])


def _loose_ends(segment: Segment, view: str, timed: bool, sentence: Sentence) -> Iterator[Extent]:
    """Words that lean on the schedule beside them, as "or" does in "at 9 or 10"."""
    repeats = bool(segment.slots & REPEATING)
    for phrase in segment.phrases:
        found = sentence.before("loose_end_behind", phrase.start, view)
        if (
            found
            and found.end() >= phrase.start - 1
            and not (
                found[0].isascii()
                and phrase.slots & REPEATING
                and found[0] in ("other", "after", "before", "than", "not", "each")
            )
        ):
            yield found.start(), phrase.end
        position = phrase.end + (view[phrase.end : phrase.end + 1] == "," and repeats)
        found = sentence.at("loose_end", position, view)
        if found and found.start() <= position + 1:
            named_zone = not found["zone"] or not sentence.original[found.start()].islower()
            if named_zone and (repeats or not found["repeats"]) and not (timed and found["untimed"]):
                yield _to_part_end(*found.span(), view, sentence) if not found["zone"] else found.span()
        if "except" in phrase.clauses[-1].slots and (found := sentence.at("conjunction", phrase.end, view)):
            if found[0] != ";" and view[found.end() :].lstrip()[:1] != CUE:
                yield _to_part_end(*found.span(), view, sentence)


def _limits(segment: Segment, task: Task, view: str, sentence: Sentence) -> Iterator[Extent]:
    """Words such as "until" and "except" with nothing that the grammar could read after them."""
    repeats = bool(segment.slots & REPEATING)
    for start, end in task.pieces:
        for found in sentence.words["limit_word"].finditer(view, start, end):
            extent = _to_part_end(*found.span(), view, sentence)
            beside = found.start() == start
            reach = max(start, found.start() - 200)
            names_days = sentence.find(
                "calendar_word",
                reach if found[0] in ("除外", "期间", "不用", "跳过") else found.end(),
                extent[1],
                sentence.said,
            )
            if found["condition"]:
                suspect = repeats and names_days
            elif found["often"]:
                suspect = beside or not sentence.find("subordinator", reach, found.start())
            elif found["exception"]:
                suspect = beside or (
                    repeats
                    and (
                        names_days
                        or not sentence.find(
                            "quantifier", reach, extent[1] if not found[0].isascii() else found.start(), view
                        )
                    )
                )
            else:
                suspect = beside or repeats
            if suspect:
                yield extent


def _suspects(segment: Segment, task: Task, phrases: list[Phrase], sentence: Sentence) -> Iterator[Extent]:
    timed = bool(segment.slots & (TIMING | {"cron", "delay"}))
    # A phrase that has been judged to be the task's is not suspected again.
    unused = [
        each
        for each in phrases
        if segment.start <= each.start < segment.end and each.extent not in segment.used
    ]
    view = blanked(task.view, [each.extent for each in unused], "\x03")
    yield from _loose_ends(segment, view, timed, sentence)
    yield from _limits(segment, task, view, sentence)
    if timed:
        return
    for phrase in unused:
        if (
            phrase.slots & {"deadline", "onward", "lead"}
            and phrase.hold is Hold.FREE
            and (phrase.cued or phrase.leads)
        ):
            yield phrase.extent
    for rule in ("event_time", "stray_time"):
        if found := sentence.find(rule, segment.start, segment.end, view):
            yield found.span()


def check(segment: Segment, task: Task, phrases: list[Phrase], sentence: Sentence, context: Context) -> None:
    asked_to = 0
    for extent in _suspects(segment, task, phrases, sentence):
        if extent[0] < asked_to <= extent[1]:
            continue
        asked_to, words = extent[1], context.words(extent)
        question = Text(
            f'I cannot turn "{words}" into dates or times. Say it with them, or keep it in the task?',
            f"无法把“{words}”换算成日期或时间。请换成具体时间，或把它留在任务内容里？",
        )
        keep = Text(
            "keep it in the task; it does not change when the job fires", "留在任务内容里，不影响执行时间"
        )
        context.choose("unused_words", question, [(keep, None)], extent)
