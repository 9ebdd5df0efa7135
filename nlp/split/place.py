"""Where a phrase stands in relation to the job that has been read so far."""

from typing import Literal

from cronpro.core.errors import Text
from cronpro.nlp.clauses import ANCHORS
from cronpro.nlp.context import Context
from cronpro.nlp.split.phrase import Phrase
from cronpro.nlp.split.segment import Segment
from cronpro.nlp.split.sentence import REACH, Sentence

# `instead` is the time of a reminder about the event whose time came first.
Role = Literal["task", "schedule", "again", "instead", "job"]

_NAMES = {
    "task": Text("part of the task", "任务内容的一部分"),
    "schedule": Text("part of the schedule", "执行时间的一部分"),
    "again": Text("another time for the same task", "同一任务的另一个时间"),
    "job": Text("the time of a second task", "另一个任务的时间"),
}


class Place:
    """`since` is where the job's last phrase ended, and `pauses` are those from there to this phrase.

    If the phrase begins a new job, `boundary` is where that job's words start.
    """

    def __init__(self, phrase: Phrase, job: Segment, sentence: Sentence, context: Context) -> None:
        self.phrase, self.job, self.sentence, self.context = phrase, job, sentence, context
        self.boundary = phrase.start
        self.since = max((each.end for each in job.phrases if each.end <= phrase.start), default=job.start)
        self.comes_later = phrase.start > job.phrases[0].start
        self.part_end = sentence.part_end(phrase.end)
        self.task_precedes = sentence.task_after(job.start) < phrase.start
        self.task_follows = sentence.has_task(phrase.end, self.part_end)
        reach = max(self.since, phrase.start - 3 * REACH)
        self.pauses = list(sentence.words["separator"].finditer(sentence.rest, reach, phrase.start))
        if self._heads_next_part():
            self.part_end, self.task_follows = sentence.part_end(sentence.task_after(phrase.end)), True
        self.set_apart = phrase.leads and not self.task_follows
        self.starts_a_task = self.comes_later and phrase.leads and self.task_follows

    def _heads_next_part(self) -> bool:
        """It opens a sentence or a line, as the job's first phrase did: "…the report. On Fridays, add…"."""
        phrase, sentence = self.phrase, self.sentence
        if self.task_follows or not (
            self.task_precedes and phrase.leads and self.pauses and self.pauses[-1]["strong"]
        ):
            return False
        heads = sentence.rest[phrase.end : phrase.end + 1] in (",", ":") and phrase.slots & ANCHORS
        time_first = self.job.phrases[0].start < sentence.task_after(self.job.start)
        return bool(
            heads and time_first and sentence.task_after(phrase.end) < min(phrase.end + 9, len(sentence.rest))
        )

    def settled(self) -> Role:
        """The task's, so plainly that the check for unused words leaves it alone."""
        self.phrase.is_settled = True
        return "task"

    def asked(self, *roles: Role) -> Role:
        words = self.context.words(self.phrase.extent)
        question = Text(f'What is "{words}" here?', f"这里的“{words}”是什么意思？")
        self.phrase.is_settled = True
        choices = [(_NAMES[role], role) for role in roles]
        return self.context.choose("schedule_or_task", question, choices, self.phrase.extent)
