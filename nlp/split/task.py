"""The task: the user's own words, less the schedule and the filler."""

from typing import Literal, NamedTuple

from cronpro.nlp.clauses import Extent
from cronpro.nlp.split.segment import Segment
from cronpro.nlp.split.sentence import CUE, REACH, Sentence, blanked

_BRACKETS = {")": "(", "]": "[", "】": "【"}


class Task(NamedTuple):
    """`pieces` are where its words stand. `view` has the schedule blank and the cues marked."""

    text: str
    kind: Literal["remind", "do"]
    alarm: bool
    pieces: list[Extent]
    view: str


def _view(job: Segment, sentence: Sentence) -> str:
    used = job.used
    view = blanked(sentence.said, used)
    marked = []
    for cue in sentence.cues_in(job.start, job.end):
        since = max([job.start, cue.start - 2 * REACH, *(end for _, end in used if end <= cue.end)])
        # "If it rains, remind me" says what to do, and stays.
        if not cue.kept and not sentence.find("condition", since, cue.start, view):
            marked.append((cue.start, cue.end))
    return blanked(view, marked, CUE)


def _first_word(start: int, end: int, view: str, sentence: Sentence, opens: bool) -> int:
    rules = ("filler", "connective") if opens else ("filler",)
    # Small words before a cue go with it: 各一次，提醒我.
    cue = view.rfind(CUE, start, sentence.skip(start, end, text=view))
    word = sentence.skip(max(start, cue), end, rules, view)
    linker = sentence.at("linker", word, view) if opens or not view[word].isascii() else None
    if (
        linker
        and linker.end() < end
        and (CUE in view[max(start - 2 * REACH, 0) : word] or not linker["cued"])
    ):
        return sentence.skip(linker.end(), end, ("filler",), view)
    return word


def _last_word_end(start: int, end: int, view: str, sentence: Sentence) -> int:
    if full_stop := sentence.before("full_stop_behind", end, view):
        # A task of several sentences keeps its last full stop.
        earlier = sentence.find("sentence_break", start, full_stop.start(), view)
        last_sentence = sentence.part_start(max(start, end - REACH), full_stop.start())
        if (
            earlier
            and sentence.skip(last_sentence, end, text=view) < full_stop.start()
            and CUE not in view[last_sentence:end]
        ):
            return full_stop.start() + 1
    pause = view.rfind(",", max(start, end - REACH), end)
    if pause > 0 and sentence.skip(pause, end, text=view) == end:
        end = pause
    while end > start:
        last = view[end - 1]
        if last in (" ", CUE) or (last in _BRACKETS and view.find(_BRACKETS[last], start, end) < 0):
            end -= 1
        elif (found := sentence.before("filler_behind", end, view)) and start <= found.start() < end:
            end = found.start()
        else:
            break
    return end


def _joined(pieces: list[Extent], sentence: Sentence) -> str:
    text = ""
    for index, (start, end) in enumerate(pieces):
        words = sentence.original[start:end]
        if index:
            between = sentence.rest[pieces[index - 1][1] : start]
            pause, space = (", ", " ") if text[-1].isascii() or words[0].isascii() else ("，", "")
            text += "\n" if "\n" in between else pause if any(mark in between for mark in ",;.。") else space
        text += words
    return text


def task_of(job: Segment, sentence: Sentence) -> Task:
    view = _view(job, sentence)
    edges = [job.start, *(edge for extent in job.used for edge in extent), job.end]
    pieces: list[Extent] = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if sentence.skip(start, end, text=view) < end:
            start = _first_word(start, end, view, sentence, opens=not pieces)
            end = _last_word_end(start, end, view, sentence)
            pieces += [(start, end)] * (end > start)
    cues = sentence.cues_in(job.start, job.end)
    reminding = sentence.find("reminding", job.start, job.end)
    reminds = job.reminds or any(cue.reminds for cue in cues) or bool(reminding)
    alarm = any(cue.alarm for cue in cues) or bool(reminding and reminding["alarm"])
    plain_alarm = alarm and len(pieces) == 1 and sentence.words["waking"].fullmatch(view, *pieces[0])
    return Task(
        "" if plain_alarm else _joined(pieces, sentence), "remind" if reminds else "do", alarm, pieces, view
    )
