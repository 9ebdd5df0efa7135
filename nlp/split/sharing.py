"""What the jobs of one utterance take from each other."""

from itertools import pairwise

from cronpro.nlp.clauses import (
    ANCHORS,
    BOUNDS,
    CYCLE,
    DATING,
    FROM_TODAY,
    REPEATING,
    TIME,
    TIMING,
    ZONES,
    Fact,
    values,
)
from cronpro.nlp.split.segment import Segment
from cronpro.nlp.split.sentence import REACH, Sentence

_OWN = TIMING | {"and", "cron", "lead", "count", "frequency", "gridonly"}


def share(jobs: list[Segment], sentence: Sentence) -> None:
    if len(jobs) == 1:
        return
    for earlier, later in pairwise(jobs):
        _inherit(earlier, later, sentence)
    _share_last_days(jobs)
    _share_closing_words(jobs, sentence)


def _inherit(earlier: Segment, later: Segment, sentence: Sentence) -> None:
    if "sametime" in later.slots and "clock" in earlier.slots:
        later.facts = [fact for fact in later.facts if fact.slot != "sametime"]
        later.add([fact for fact in earlier.facts if fact.slot in ("clock", "parts")])
    if (
        later.slots == {"delay"}
        and earlier.slots & TIME
        and not sentence.text.startswith("in ", later.phrases[0].start)
        and not sentence.at("besides", later.start + (sentence.text[later.start] in ",;。"))
    ):
        # 八点敷面膜，十五分钟后揭掉
        later.facts = [fact._replace(slot="lead", value=(1, fact.value)) for fact in later.facts]
        later.slots = frozenset({"lead"})
    if later.slots.isdisjoint(ANCHORS):
        # "…and 20 minutes later"
        taken = earlier.slots - {"lead"}
    elif later.slots.isdisjoint(DATING | {"repeat", "cron"}) and "delay" not in earlier.slots:
        later.follows_on = bool(later.slots & (TIME | {"parts"}) or earlier.slots & DATING)
        taken = earlier.slots - _OWN - later.slots if later.follows_on else ZONES
    elif later.slots.isdisjoint(REPEATING - {"habit"} | FROM_TODAY) and later.slots & earlier.slots & DATING:
        # "Every Monday…, Friday…"
        taken = CYCLE | ZONES | {"repeat", "period"}
        if "months" not in later.slots and values(later.facts, "monthdays") > values(
            earlier.facts, "monthdays"
        ):
            taken |= {"months", "year"}
    elif later.slots & DATING == {"edge"}:
        taken = ZONES | (CYCLE | {"period"} if "monthdays" in earlier.slots else set())
        later.add([Fact("repeat", 1, *later.phrases[0].extent)] * ("daily" in earlier.slots))
    else:
        taken = ZONES
    taken -= ZONES if later.slots & ZONES else frozenset()
    later.add([fact for fact in earlier.facts if fact.slot in taken], first=True)


def _share_last_days(jobs: list[Segment]) -> None:
    """ "Rent on the 1st and gas on the 5th of each month"."""
    *others, last = jobs
    said = frozenset().union(*(job.slots for job in others))
    if last.facts[0].slot in TIME and said.isdisjoint(DATING | REPEATING):
        shared = last.slots - _OWN
    elif said & (DATING | REPEATING) == {last.facts[0].slot} <= {"monthdays", "weekdays"}:
        shared = CYCLE | {"per"} | ({"repeat", "habit"} if "monthdays" in said else set())
    else:
        return
    for job in others:
        job.add([fact for fact in last.facts if fact.slot in shared - job.slots])


def _share_closing_words(jobs: list[Segment], sentence: Sentence) -> None:
    """A last remark that is about them all: "…, except at weekends", "…, both at 8am"."""
    *others, last = jobs
    closing = last.phrases[-1]
    if len(last.phrases) == 1:
        return
    of_all = sentence.find("of_all", max(closing.start - REACH // 8, 0), closing.start, sentence.said)
    bounds_all = last.repeats and closing.slots <= BOUNDS and closing.leads and (last.follows_on or of_all)
    for job in others:
        lacks = (
            closing.slots & TIMING and job.slots.isdisjoint(TIMING)
        ) or "lead" in closing.slots - job.slots
        times_it = of_all and lacks
        if times_it or (bounds_all and job.slots.isdisjoint(closing.slots)):
            job.add(closing.facts)
