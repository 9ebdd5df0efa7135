"""One job's stretch of an utterance."""

from dataclasses import dataclass, field

from cronpro.nlp.clauses import REPEATING, TIME, TIMING, Extent, Fact, Slots
from cronpro.nlp.split.phrase import Phrase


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
    reminds: bool = False  # Its heading asks for reminders.

    @property
    def used(self) -> list[Extent]:
        return sorted(phrase.extent for phrase in self.phrases)

    @property
    def is_timed(self) -> bool:
        return bool(self.slots & (TIMING | {"cron", "delay"}))

    @property
    def repeats(self) -> bool:
        return bool(self.slots & REPEATING)

    def add(self, facts: list[Fact], *, first: bool = False) -> None:
        self.facts = facts + self.facts if first else self.facts + facts
        self.slots |= {fact.slot for fact in facts}

    def take(self, phrase: Phrase, *, again: bool = False) -> None:
        facts = phrase.facts
        if again and phrase.slots <= ({"delay", "lead"} if self.slots & TIME else {"lead"}):
            # "At 3pm, and again half an hour later"
            facts = [
                fact._replace(slot="lead", value=(1, fact.value)) if fact.slot == "delay" else fact
                for fact in facts
            ]
            facts += [Fact("also", 1, *phrase.extent)] * ("lead" not in self.slots)
        elif again:
            facts = [Fact("and", 1, phrase.start, phrase.start), *facts]
        self.add(facts)
        self.phrases.append(phrase)
