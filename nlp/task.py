"""The task: the user's own words, less the schedule and the filler."""

from typing import Literal, NamedTuple

from cronpro.nlp.clauses import Extent
from cronpro.nlp.segments import Segment
from cronpro.nlp.sentence import CUE, Sentence, blanked

_BRACKETS = {"(": ")", "[": "]", "【": "】"}


class Task(NamedTuple):
    """`pieces` are where its words stand. `view` is the sentence with the schedule blank and the cues marked."""

    text: str
    kind: Literal["remind", "do"]
    alarm: bool
    pieces: list[Extent]
    view: str


def _view(segment: Segment, sentence: Sentence) -> str:
    used = sorted(segment.used)
    view = blanked(sentence.said, used)
    marked = []
    for cue in sentence.cues_in(segment.start, segment.end):
        # "If it rains, remind me" says what to do, and stays.
        since = max((end for _, end in used if end <= cue.end), default=segment.start)
        if not sentence.find("condition", since, cue.start, view):
            marked.append((cue.start, cue.end))
    return blanked(view, marked, CUE)


def _trimmed(start: int, end: int, view: str, sentence: Sentence, opens: bool) -> Extent:
    if sentence.skip(start, end, text=view) == end:
        return start, start
    cued = CUE in view[max(start - 200, 0) : start]
    while True:
        after = sentence.skip(start, end, ("filler",), view)
        cued = cued or CUE in view[start:after]
        linker = sentence.at("linker", after, view) if opens or not view[after].isascii() else None
        if linker and (cued or not linker["cued"]) and linker.end() < end:
            after, opens = linker.end(), False
        if after == start:
            break
        start = after
    while end > start:
        if view[end - 1] in (" ", CUE):
            end -= 1
        elif (found := sentence.before("filler_behind", end, view)) and found.start() >= start and found[0]:
            end = found.start()
        elif view[end - 1] in _BRACKETS.values() and not any(
            opening in view[start:end] for opening in _BRACKETS
        ):
            end -= 1
        else:
            break
    return start, end


def _joined(pieces: list[Extent], sentence: Sentence) -> str:
    text = ""
    for index, (start, end) in enumerate(pieces):
        words = sentence.original[start:end]
        if index:
            between = sentence.rest[pieces[index - 1][1] : start]
            chinese = not (text[-1].isascii() or words[0].isascii())
            paused = any(mark in between for mark in ",;.。")
            text += (
                "\n" if "\n" in between else ("，" if paused else "") if chinese else ", " if paused else " "
            )
        text += words
    return text


def task_of(segment: Segment, sentence: Sentence) -> Task:
    view = _view(segment, sentence)
    edges = [segment.start, *(edge for extent in sorted(segment.used) for edge in extent), segment.end]
    pieces: list[Extent] = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        start, end = _trimmed(start, max(start, end), view, sentence, opens=not pieces)
        if end > start:
            pieces.append((start, end))
    cues = sentence.cues_in(segment.start, segment.end)
    reminding = sentence.find("reminding", segment.start, segment.end)
    reminds = any(cue.reminds for cue in cues) or bool(reminding)
    alarm = (
        any(cue.alarm for cue in cues) or bool(reminding and reminding["alarm"]) or (reminds and not pieces)
    )
    return Task(_joined(pieces, sentence), "remind" if reminds else "do", alarm, pieces, view)
