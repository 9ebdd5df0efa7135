"""An utterance as its clauses, its cues ("remind me"), and the words between them."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from cronpro.grammar.cache import load
from cronpro.nlp.clauses import ANCHORS, Clause, Extent
from cronpro.nlp.normalise import has_chinese, masked, normalised
from cronpro.nlp.scan import clauses_in

if TYPE_CHECKING:
    from regex import Match

CUE = "\x02"
# No pattern looks further back than this.
_REACH = 80


class Cue(NamedTuple):
    start: int
    end: int
    reminds: bool
    alarm: bool


def blanked(text: str, extents: Iterable[Extent], filling: str = " ") -> str:
    pieces, position = [], 0
    for start, end in sorted(extents):
        if end > position:
            start = max(start, position)
            pieces += [text[position:start], filling * (end - start)]
            position = end
    return "".join([*pieces, text[position:]])


class Sentence:
    """Three views of the words, all of one length.

    `text` is normalised and masked. `said` has what the speaker took back blanked out. `rest` also has each
    clause blank, and each cue filled with CUE.
    """

    def __init__(self, original: str) -> None:
        self.original = original
        self.text = masked(normalised(original))
        self.words = load("zh" if has_chinese(self.text) else "en").words
        found = clauses_in(self.text)
        self.lengths = [clause for clause in found if "amount" in clause.slots]
        self.clauses, self.retracted = self._corrected([each for each in found if "amount" not in each.slots])
        self.said = blanked(self.text, self.retracted)
        self.rest = blanked(self.said, [(clause.start, clause.end) for clause in self.clauses])
        self.cues = self._cues()
        self.rest = blanked(self.rest, [cue[:2] for cue in self.cues], CUE)
        self._cue_starts = [cue.start for cue in self.cues]

    def _corrected(self, clauses: list[Clause]) -> tuple[list[Clause], list[Extent]]:
        """ "At 3, no wait, 4pm": the later clause stands."""
        kept: list[Clause] = []
        retracted = []
        for clause in clauses:
            if kept and kept[-1].slots & ANCHORS & clause.slots:
                gap = self.text[kept[-1].end : clause.start].strip()
                if gap and self.words["correction"].fullmatch(gap):
                    retracted.append((kept.pop().start, clause.start))
            kept.append(clause)
        return kept, retracted

    def _cues(self) -> list[Cue]:
        cues: list[Cue] = []
        task_start = self.skip(0, len(self.rest))
        for found in self.words["cue"].finditer(self.rest):
            start, end = found.span()
            if start <= task_start:
                task_start = self.skip(end, len(self.rest))
            elif found["soft"]:
                continue
            cues.append(Cue(start, end, not found["job"], bool(found["alarm"])))
        return cues

    def at(self, rule: str, position: int, text: str | None = None) -> "Match[str] | None":
        """The rule's words, if they come next."""
        text = self.text if text is None else text
        while text[position : position + 1] == " ":
            position += 1
        return self.words[rule].match(text, position)

    def before(self, rule: str, position: int, text: str | None = None) -> "Match[str] | None":
        """The rule's words, if they came just before. The rule's name ends in _behind."""
        text = self.text if text is None else text
        while position and text[position - 1] == " ":
            position -= 1
        return self.words[rule].match(text, max(position - _REACH, 0), position)

    def find(self, rule: str, start: int, end: int, text: str | None = None) -> "Match[str] | None":
        return self.words[rule].search(self.rest if text is None else text, start, max(start, end))

    def skip(
        self, start: int, end: int, rules: tuple[str, ...] = ("filler", "idle"), text: str | None = None
    ) -> int:
        """Where the first word that none of the rules matches stands, or `end`."""
        text = self.rest if text is None else text
        while start < end:
            if text[start] in (" ", CUE):
                start += 1
                continue
            for rule in rules:
                if (found := self.words[rule].match(text, start)) and start < found.end() <= end:
                    start = found.end()
                    break
            else:
                break
        return start

    def has_task(self, start: int, end: int) -> bool:
        return self.skip(start, end) < end

    def cues_in(self, start: int, end: int) -> list[Cue]:
        """Those that overlap the stretch."""
        low = max(bisect_left(self._cue_starts, start) - 1, 0)
        return [cue for cue in self.cues[low : bisect_left(self._cue_starts, end)] if cue.end > start]
