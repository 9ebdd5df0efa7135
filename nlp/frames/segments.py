"""A segment is a text from one comma or join to the next. A phrase is clauses that stand together in one."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from cronpro.nlp.clauses.scan import Found, Scanned
from cronpro.nlp.clauses.values import ANCHORS, Clauses, Extent, Instead, OpenEnd, Start, Until
from cronpro.nlp.verdicts import Verdict
from cronpro.nlp.words import Word

Place = Literal["leading", "after_cue", "inside", "trailing"]
Asked = Literal["remind", "timer", "do"]

SCHEDULING = (*ANCHORS, Start, Until, OpenEnd, Instead)


class Phrase(NamedTuple):
    """Clauses that stand together. `reason` is the rule of tasks.peg that explains them as the task's."""

    found: tuple[Found, ...]
    place: Place
    reason: Verdict | None = None

    @property
    def clauses(self) -> Clauses:
        if len(self.found) == 1:
            return self.found[0].clauses
        return Clauses([clause for each in self.found for clause in each.clauses])

    @property
    def extent(self) -> Extent:
        return self.found[0].extent[0], self.found[-1].extent[1]

    @property
    def first(self) -> Found:
        return self.found[0]

    @property
    def last(self) -> Found:
        return self.found[-1]

    def only(self, *found: Found) -> "Phrase":
        return self._replace(found=found)

    def part(self, start: int, end: int | None = None) -> "Phrase | None":
        """Some of its clauses, with no "and" left at either end."""
        found = self.found[start:end]
        kept = [index for index, each in enumerate(found) if each.rule != "and"]
        return self._replace(found=found[kept[0] : kept[-1] + 1]) if kept else None


class LooseEnd(NamedTuple):
    """Words that sound like part of a schedule, and that no clause could read."""

    rule: str
    extent: Extent


@dataclass(eq=False)
class Segment:
    """`start` and `end` count words. `stop` is what ends it: a sentence's end, a mark, or nothing.

    `asks` is set where a cue or a carrier asks for a job. `signs` are the rules of note that matched.
    """

    frame: str
    start: int
    end: int
    extent: Extent
    stop: str = ""
    asks: Asked | None = None
    task: list[Extent] = field(default_factory=list)
    phrases: list[Phrase] = field(default_factory=list)
    loose_ends: list[LooseEnd] = field(default_factory=list)
    signs: dict[str, Extent] = field(default_factory=dict)

    def clauses(self, *places: Place) -> Clauses:
        """Those that no rule explains, in the places given or in any."""
        free = [each for each in self.phrases if not each.reason and (not places or each.place in places)]
        return Clauses([clause for phrase in free for clause in phrase.clauses])

    def words(self, scanned: Scanned) -> list[Word]:
        return scanned.words[self.start : self.end]

    def task_words(self, scanned: Scanned) -> list[Word]:
        start, end = (self.task[0][0], self.task[-1][1]) if self.task else (0, 0)
        return [word for word in self.words(scanned) if start <= word.start < end]

    def first_task_word(self, scanned: Scanned) -> int:
        return next(at for at in range(self.start, self.end) if scanned.words[at].start >= self.task[0][0])

    def opens_later_sentence(self, scanned: Scanned) -> bool:
        return self.start > 0 and scanned.words[self.start - 1].matches.get("STOP") == (1, "sentence")

    @cached_property
    def opening(self) -> Clauses:
        return self.clauses("leading", "after_cue")

    @cached_property
    def is_timed(self) -> bool:
        return self.clauses().has(*SCHEDULING)

    @property
    def has_any_time(self) -> bool:
        """Even one that a rule explains as the task's."""
        return any(phrase.clauses.has(*SCHEDULING) for phrase in self.phrases)

    @property
    def is_remark(self) -> bool:
        return self.frame in ("statement", "event", "question", "condition")

    @property
    def is_entry(self) -> bool:
        """Whether it puts something in the calendar."""
        return self.frame in ("entered", "marked")

    @property
    def ends_sentence(self) -> bool:
        return self.stop in ("sentence", ";")

    @property
    def is_only_timing(self) -> bool:
        return self.frame == "timing" and bool(self.phrases)
