"""The check for schedule-like words that the reading left in the task.

It looks for such words afresh, so a phrasing that the grammar lacks ends in a question and not in a guess.
"""

from collections.abc import Iterator
from itertools import pairwise

from cronpro.core.errors import Text
from cronpro.nlp.clauses import DATING, DAY, OPEN_ENDS, PACED, REPEATING, TIMING, Extent, slots_of
from cronpro.nlp.context import Context
from cronpro.nlp.split.phrases import Hold, Phrase
from cronpro.nlp.split.segment import Segment
from cronpro.nlp.split.sentence import CUE, REACH, Sentence, blanked
from cronpro.nlp.split.task import Task


class _Residue:
    def __init__(self, job: Segment, task: Task, phrases: list[Phrase], sentence: Sentence) -> None:
        self.job, self.task, self.sentence = job, task, sentence
        used = set(job.used)
        self.unused = [
            each for each in phrases if job.start <= each.start < job.end and each.extent not in used
        ]
        # A phrase that was judged to be the task's is not looked into again.
        self.view = blanked(task.view, [phrase.extent for phrase in self.unused], "\x03")
        self.timed = bool(job.slots & (TIMING | {"cron", "delay"}))

    def suspects(self) -> Iterator[Extent]:
        for phrase in self.job.phrases:
            yield from self._loose_ends(phrase)
        for (_, end), (start, _) in pairwise(self.job.used):
            if self.sentence.words["dangling"].fullmatch(self.view[end:start].strip()):
                yield end, start
        for start, end in self.task.pieces:
            yield from self._limits(start, end)
        yield from (phrase.extent for phrase in self.unused if self._is_stranded(phrase))
        if not self.timed:
            for rule in ("event_time", "stray_time"):
                if found := self.sentence.find(rule, self.job.start, self.job.end, self.view):
                    yield found.span()

    def _to_pause(self, start: int, end: int) -> Extent:
        limit = min(end + REACH, len(self.view))
        pauses = self.sentence.words["separator"].finditer(self.view, end, limit)
        stops = [found.start() for found in pauses if found[0] != "and"] + [self.view.find(CUE, end, limit)]
        return start, min([limit, *(stop for stop in stops if stop >= 0)])

    def _loose_ends(self, phrase: Phrase) -> Iterator[Extent]:
        """Words that lean on the schedule beside them, as "or" does in "at 9 or 10"."""
        sentence, view, job = self.sentence, self.view, self.job
        found = sentence.before("loose_end_behind", phrase.start, view)
        if found and found.end() >= phrase.start - 1 and not (found["once"] and phrase.slots & REPEATING):
            yield found.start(), phrase.end
        after = phrase.end + (job.repeats and view[phrase.end : phrase.end + 1] == ",")
        found = sentence.at("loose_end", after, view)
        if found and found.start() <= after + 1:
            harmless = {
                "repeats": not job.repeats,
                "untimed": self.timed,
                "dayless": "every" not in job.slots or bool(job.slots & DAY),
                "zone": sentence.original[found.start()].islower(),
            }
            if not harmless.get(found.lastgroup or ""):
                yield found.span() if found["zone"] else self._to_pause(*found.span())
        # "Except Sundays and when I am away"
        found = sentence.at("conjunction", phrase.end, view) if phrase.facts[-1].slot == "except" else None
        if found and found[0] != ";" and not view[found.end() : found.end() + 2].lstrip().startswith(CUE):
            yield self._to_pause(*found.span())

    def _limits(self, start: int, end: int) -> Iterator[Extent]:
        """Words such as "until" and "except", with nothing that the grammar could read beside them."""
        sentence, repeats = self.sentence, self.job.repeats
        for found in sentence.words["limit_word"].finditer(self.view, start, end):
            extent = self._to_pause(*found.span())
            reach, beside = max(start, found.start() - REACH), found.start() == start
            about = (
                (max(start, found.start() - 8), found.start())
                if found["follows"]
                else (found.end(), extent[1])
            )
            names_days = sentence.find("calendar_word", *about, sentence.said)
            if found["condition"]:
                suspect = repeats and names_days
            elif found["often"]:
                suspect = beside or not sentence.find("subordinator", reach, found.start())
            elif found["exception"]:
                # "Delete all logs except errors"
                of_things = sentence.find(
                    "quantifier", reach, found.start() if found[0].isascii() else extent[1]
                )
                suspect = beside or (repeats and (names_days or not of_things))
            else:
                suspect = beside or repeats
            if suspect:
                yield extent

    def _is_stranded(self, phrase: Phrase) -> bool:
        """A bound that the grammar read, and that found no place in the schedule."""
        if phrase.hold is Hold.BOUND:
            return False
        if not self.timed and phrase.slots & (OPEN_ENDS | {"lead"}) and (phrase.cued or phrase.leads):
            return True
        if not self.job.repeats or "bare" in phrase.slots:
            return False
        ends = [slots_of(fact.value) for fact in phrase.facts if fact.slot in ("start", "until")]
        applies = any(slots & DATING or self.job.slots & PACED for slots in ends)
        return (applies and not self._looks_back(phrase)) or bool(phrase.slots & {"except", "total"})

    @staticmethod
    def _looks_back(phrase: Phrase) -> bool:
        ends = [each for fact in phrase.facts if fact.slot in ("start", "until") for each in fact.value]
        return any(fact.slot == "offset" and fact.value < 0 for fact in ends)


def check(job: Segment, task: Task, phrases: list[Phrase], sentence: Sentence, context: Context) -> None:
    asked_to = 0
    for extent in _Residue(job, task, phrases, sentence).suspects():
        if extent[0] < asked_to <= extent[1]:
            continue
        asked_to, words = extent[1], context.words(extent)
        question = Text(
            f'I cannot turn "{words}" into dates or times. Say it with them, or keep it in the task?',
            f"无法把“{words}”换算成日期或时间。请换成具体时间，还是把它留在任务内容里？",
        )
        keep = Text(
            "keep it in the task; it does not change when the job fires", "留在任务内容里，不影响执行时间"
        )
        context.choose("unused_words", question, [(keep, None)], extent)
