"""One job's stretch of an utterance."""

from dataclasses import dataclass, field

from cronpro.nlp.clauses import REPEATING, Extent, Fact, Slots
from cronpro.nlp.split.phrases import Phrase


@dataclass
class Segment:
    """`phrases` are its schedule. `follows_on` marks one that took its days from the job before."""

    start: int
    end: int
    phrases: list[Phrase] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    slots: Slots = frozenset()
    follows_on: bool = False
    after_a_repeat: bool = False

    @property
    def used(self) -> list[Extent]:
        return sorted(phrase.extent for phrase in self.phrases)

    @property
    def repeats(self) -> bool:
        return bool(self.slots & REPEATING)

    def add(self, facts: list[Fact], *, first: bool = False) -> None:
        self.facts = facts + self.facts if first else self.facts + facts
        self.slots |= {fact.slot for fact in facts}

    def take(self, phrase: Phrase, *, again: bool = False) -> None:
        self.add([Fact("and", 1, phrase.start, phrase.start)] * again + phrase.facts)
        self.phrases.append(phrase)
