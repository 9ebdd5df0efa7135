"""Which jobs a command's words fit: by their names, or by the words of their tasks."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from cronpro.core import han
from cronpro.nlp.commands.command import Command
from cronpro.nlp.normalise import normalised
from cronpro.nlp.reading import KnownJob

_ENDING = r"(?<=...)(?:ing|ed|e?s|e)$"
_BY_NAME = 2


class Named(NamedTuple):
    """With `sure`, every word was found. With `listed`, each job was named by words of its own."""

    jobs: list[KnownJob]
    sure: bool
    listed: bool = False


def named_by(command: Command, jobs: Sequence[KnownJob], text: str) -> Named | None:
    """None where the command has no words that could name a job."""
    if not command.naming:
        return None
    plain = normalised(text)
    whole = _best(command, jobs, plain)
    if whole.sure or not command.joiners:
        return whole
    # "Pause the standup and the digest"
    edges = [0, *(end for _, end in command.joiners), len(plain)]
    parts = (
        replace(command, words=[word for word in command.words if start <= word.start < end])
        for start, end in pairwise(edges)
    )
    each = [_best(part, jobs, plain) for part in parts if part.naming]
    if all(found.sure and (len(found.jobs) == 1 or command.several) for found in each):
        listed = {job.name: job for found in each for job in found.jobs}
        return Named(list(listed.values()), sure=True, listed=True)
    return whole


def _best(command: Command, jobs: Sequence[KnownJob], plain: str) -> Named:
    words = _Words(command, plain)
    scores = list(map(words.score, jobs))
    best = max(scores, default=0)
    return Named([job for job, score in zip(jobs, scores, strict=True) if best and score == best], best >= 1)


def _stems(text: str) -> set[str]:
    return {re.sub(_ENDING, "", word) for word in han.words_in(text) if not han.is_han(word[0])}


class _Words:
    def __init__(self, command: Command, plain: str) -> None:
        naming = command.naming
        self.plain = plain[command.extent[0] : (command.new_name or command.new_wording or (None,))[0]]
        self.stems = {stem for word in naming for stem in _stems(plain[word.start : word.end])}
        # A Chinese character counts as found together with either neighbour, or by itself if it has none.
        near = {word.start for word in command.words}
        self.pairs = [
            {plain[at : at + 2] for at in (word.start - 1, word.start) if {at, at + 1} <= near} or {word.text}
            for word in naming
            if han.count(word.text)
        ]

    def score(self, job: KnownJob) -> float:
        name = normalised(job.name)
        named = name in self.plain and re.search(rf"(?<![a-z\d-]){re.escape(name)}(?![a-z\d-])", self.plain)
        if named and self._share(name) == 1:
            return _BY_NAME
        share = self._share(f"{name} {normalised(job.task[:500])}")
        return share if share >= 0.5 else 0

    def _share(self, known: str) -> float:
        """How much of the naming words the text has."""
        found = sum(any(pair in known for pair in pairs) for pairs in self.pairs)
        if any(stem in known for stem in self.stems):
            found += len(self.stems & _stems(known))
        return found / (len(self.stems) + len(self.pairs) or 1)
