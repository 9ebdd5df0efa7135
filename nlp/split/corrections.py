"""What the speaker took back: "at 3, no wait, 4pm", "not tomorrow but Friday"."""

from typing import TYPE_CHECKING

from cronpro.nlp.clauses import DATING, PACED, TIME, Clause, Extent, Fact, first, slots_of

if TYPE_CHECKING:
    from regex import Pattern

_KINDS = (TIME, PACED, DATING, frozenset({"parts"}))
_LOOKED_BACK = 3


def _replacing(new: Clause, old: Clause) -> Clause | None:
    """The new clause, with what it takes over from the old, if the two are of a kind."""
    if "amount" in new.slots and "delay" in old.slots:
        facts = (new.facts[0]._replace(slot="delay"),)
        return new._replace(facts=facts, slots=slots_of(facts))
    if not any(old.slots & kind and new.slots & kind for kind in _KINDS):
        return None
    was = first(old.facts, "clock")

    def completed(fact: Fact) -> Fact:
        # "7am, make it 7:30"
        if was and fact.slot == "clock" and not (fact.value.half or fact.value.parts):
            near = abs(fact.value.hour % 12 - was.value.hour % 12) <= 3
            return (
                fact._replace(value=fact.value._replace(half=was.value.half, parts=was.value.parts))
                if near
                else fact
            )
        return fact

    return new._replace(facts=tuple(map(completed, new.facts)))


def _not_but(denied: Clause, asserted: Clause, text: str) -> Clause | None:
    """The grammar reads both halves of "not tomorrow but Friday" as exceptions."""
    if not (text.startswith("not ", denied.start) and text.startswith("but ", asserted.start)):
        return None
    if text.startswith("but not", asserted.start) or "except" not in denied.slots & asserted.slots:
        return None
    facts = asserted.facts[0].value
    return asserted._replace(facts=facts, slots=slots_of(facts))


def _correction(start: int, end: int, text: str, words: dict[str, "Pattern[str]"]) -> int | None:
    """Where words of correction begin, if they end the stretch. After a task, only the plainest count."""
    gap = text[start:end]
    if words["correction"].fullmatch(gap.strip()):
        return start
    found = words["retraction_behind"].match(text, start, start + len(gap.rstrip()))
    return found.start() if found else None


def corrected(
    clauses: list[Clause], text: str, words: dict[str, "Pattern[str]"]
) -> tuple[list[Clause], list[Extent]]:
    """The clauses that stand, and the words that do not."""
    kept: list[Clause] = []
    retracted: list[Extent] = []
    for clause in clauses:
        gap = text[kept[-1].end : clause.start].strip() if kept else ""
        if not kept and "except" in clause.slots and words["not_then"].match(text, clause.start):
            retracted.append((clause.start, clause.end))  # "Not today, remind me on Monday"
            continue
        if kept and gap in ("", ",") and (asserted := _not_but(kept[-1], clause, text)):
            retracted.append((kept.pop().start, clause.start))
            clause = asserted
        elif gap and (said := _correction(kept[-1].end, clause.start, text, words)) is not None:
            for old in kept[: -_LOOKED_BACK - 1 : -1]:
                if "except" in old.slots:
                    retracted.append((said, clause.start))
                    break
                if new := _replacing(clause, old):
                    retracted += [(old.start, old.end), (said, clause.start)]
                    kept.remove(old)
                    clause = new
                    break
        kept.append(clause)
    return kept, retracted
