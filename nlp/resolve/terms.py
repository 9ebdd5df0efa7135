"""Pairs days with times. "Mondays 9am and Fridays 5pm" is two terms; "9am and 5pm on Mondays" is one."""

from collections.abc import Sequence
from itertools import pairwise

from cronpro.nlp.clauses import CYCLE, DATING, NAMED_DAY, TIME, TIMING, Fact, slots_of, values

Term = list[Fact]

# What a later day in a list takes from an earlier one, as Friday does in "every Monday 9am and Friday 5pm".
_SHARED = CYCLE | {"repeat", "period", "year", "lunar", "per", "which", "habit", "frequency"}
_HEADS = CYCLE | {"repeat", "period", "year", "offset", "delay", "which"}
_LISTS = {"weekdays", "monthdays", "months", "nth"}
_ONE_EACH = (DATING | {"cron"}) - {"daily"}


def _starts_anew(term: Term, fact: Fact, slots: set[str]) -> bool:
    if fact.slot in _ONE_EACH:
        last = next((each.slot for each in reversed(term) if each.slot in DATING | TIMING), None)
        if fact.slot in slots:
            return not (fact.slot in _LISTS and last == fact.slot) and (fact.slot, fact.value) not in (
                each[:2] for each in term
            )
        # A second kind of day after a time: "weekdays 7am, holidays 9am".
        return (
            fact.slot in NAMED_DAY
            and bool(slots & NAMED_DAY)
            and last in TIMING
            and term[0].slot not in TIMING
        )
    if fact.slot in ("window", "interval") and fact.slot in slots:
        return True
    if fact.slot in TIME and slots & TIME:
        last = next(each.slot for each in reversed(term) if each.slot in DATING | TIME)
        return last in DATING or (fact.slot == "clock") != ("clock" in slots)
    return False


def _has_own_days(fact: Fact, slots: set[str], ahead: Sequence[Fact]) -> bool:
    """A second pair of days and time: "every day at 7, weekends at 9"; "weekdays at 7, 9 on Saturdays"."""
    if "clock" not in slots:
        return False
    rest = [each for each in ahead if each.slot in NAMED_DAY | TIME | {"and"}]
    if fact.slot == "weekdays":
        return slots & DATING == {"daily"} and [each.slot for each in rest[:1]] == ["clock"]
    if fact.slot != "clock" or [each.slot for each in rest] != ["weekdays"]:
        return False
    return bool(slots & {"weekdays", "kind"}) or ("daily" in slots and len(rest[0].value) < 5)


def split(facts: Sequence[Fact]) -> list[Term]:
    """At each "and", and wherever something is said for the second time."""
    terms: list[Term] = [[]]
    slots: set[str] = set()
    for index, fact in enumerate(facts):
        if (
            fact.slot == "and"
            or _starts_anew(terms[-1], fact, slots)
            or _has_own_days(fact, slots, facts[index + 1 : index + 9])
        ):
            # What the same clause has said so far goes with it.
            moved = [
                each for each in terms[-1] if each.start >= fact.start and each.slot not in DATING | TIMING
            ]
            terms[-1] = [each for each in terms[-1] if each not in moved]
            terms.append(moved)
            slots = set()
        if fact.slot != "and":
            terms[-1].append(fact)
            slots.add(fact.slot)
    return [term for term in terms if term]


def _days_come_first(term: Term) -> bool:
    return next((fact.slot in DATING for fact in term if fact.slot in DATING | TIME | {"parts"}), False)


def share_periods(terms: list[Term]) -> None:
    dated = [term for term in terms if slots_of(term) & DATING]
    for earlier, later in pairwise(dated):
        slots = slots_of(later)
        if not slots & _HEADS and bool(slots & {"weekdays", "kind"} and "nth" not in slots) <= bool(
            slots_of(earlier) & {"weekdays", "kind", "repeat"}
        ):
            shared = _SHARED | ({"months"} if "monthdays" in slots and "months" not in slots else set())
            later += [fact for fact in earlier if fact.slot in shared and fact.slot not in slots]
    for later, earlier in pairwise(reversed(dated)):
        # "March 1 and September 1 every year"
        trailing = [fact for fact in later[1:] if fact.slot in _SHARED]
        if later[0].slot not in _HEADS and not slots_of(earlier) & _HEADS:
            earlier += trailing


def paired(facts: Sequence[Fact]) -> list[Term]:
    terms = split(facts)
    if len(terms) == 1:
        return terms
    share_periods(terms)
    joined: list[Term] = []
    waiting: Term = []
    for index, term in enumerate(terms):
        slots = slots_of(term)
        if slots & (DATING | {"cron"}):
            if waiting and _days_come_first(term) and slots & TIMING:
                joined.append(waiting)
                waiting = []
            joined.append(waiting + term)
            waiting = []
            continue
        following = terms[index + 1] if index + 1 < len(terms) else None
        if not joined or (following and not _days_come_first(joined[-1]) and not _days_come_first(following)):
            waiting += [Fact("and", 1, 0, 0), *term] if waiting else term
        else:
            joined[-1] += [Fact("and", 1, 0, 0), *term]
    if waiting:
        joined.append(waiting)
    _share_times(joined)
    return joined


def _is_that_night(term: Term, later: list[Term]) -> bool:
    """ "Tonight and tomorrow night at 9"."""
    if values(term, "parts") != [("night",)] or not later or not (clocks := values(later[0], "clock")):
        return False
    at_night = values(later[0], "parts") == [("night",)] or (
        clocks[0].half == "pm" and 6 <= clocks[0].hour < 12
    )
    return bool(at_night and not clocks[0].parts)


def _share_times(terms: list[Term]) -> None:
    said = [slots_of(term) for term in terms]
    for index, term in enumerate(terms):
        later = [n for n in range(index + 1, len(terms)) if _days_come_first(terms[n])]
        others = [*later, *range(index - 1, -1, -1), *range(index + 1, len(terms))]
        if not said[index] & (TIMING | {"cron", "delay"}):
            wanted = TIMING
        elif said[index] & TIMING == {"parts"} and _is_that_night(term, [terms[n] for n in later]):
            wanted = frozenset({"clock"})
        elif said[index] & {"window", "business"} and "interval" not in said[index]:
            wanted = frozenset({"interval", "past"})
        else:
            continue
        source = next((terms[n] for n in others if said[n] & wanted), [])
        term += [fact for fact in source if fact.slot in wanted or (fact.slot == "and" and wanted is TIMING)]


def chunks_of(term: Term) -> list[Term]:
    """The parts of a term between its "and"s."""
    chunks: list[Term] = [[]]
    for fact in term:
        if fact.slot == "and":
            chunks.append([])
        else:
            chunks[-1].append(fact)
    return chunks
