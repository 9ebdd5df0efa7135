"""A phrase that the grammar read, that found no place in the schedule, and that may want one."""

from cronpro.nlp.clauses import CYCLE, DATING, NAMED_DAY, OPEN_ENDS, PACED, REPEATING, TIME, slots_of, values
from cronpro.nlp.split.phrase import Hold, Phrase, word_follows
from cronpro.nlp.split.segment import Segment
from cronpro.nlp.split.sentence import Sentence


def _is_loose_zone(phrase: Phrase, job: Segment, sentence: Sentence) -> bool:
    """ "Monday at 9 standup PST", but not "convert it to UTC" or "book PT"."""
    return (
        phrase.slots == {"zone"}
        and job.slots & {"clock", "zone"} == {"clock"}
        and phrase.end - phrase.start > 2
        and not (phrase.chinese or phrase.subordinate or word_follows(sentence, phrase.end))
        and bool(sentence.words["sure_zone"].search(sentence.text, *phrase.extent))
        and not sentence.before("zone_link_behind", phrase.start)
    )


def _is_leading_festival(phrase: Phrase, job: Segment, sentence: Sentence) -> bool:
    """ "Christmas Eve dinner at 7pm" is not this evening's."""
    return (
        "festival" in phrase.slots
        and phrase.start <= sentence.task_start + 1
        and job.slots.isdisjoint(NAMED_DAY | {"daily", "delay"} | PACED)
        and " " in sentence.text[phrase.start : phrase.end]
    )


def _looks_back(phrase: Phrase) -> bool:
    ends = [each for fact in phrase.facts if fact.slot in ("start", "until") for each in fact.value]
    return any(fact.slot == "offset" and fact.value < 0 for fact in ends)


def is_stranded(phrase: Phrase, job: Segment, sentence: Sentence) -> bool:
    # "Remind me about tomorrow's meeting at 10": the time may well be the meeting's too.
    dayless = job.slots.isdisjoint(DATING | REPEATING) and job.phrases[0].subordinate
    if dayless and phrase.slots & NAMED_DAY and not (phrase.is_past or phrase.weak):
        return True
    # "…except on Fridays, when it is at 10"
    excepts = (each.end for each in job.phrases if each.facts[-1].slot == "except")
    if "clock" in phrase.slots and any(
        0 < phrase.start - end < 24
        and not sentence.cues_in(end, phrase.start)
        and sentence.at("relative", end)
        for end in excepts
    ):
        return True
    # "Every 2 hours overnight", "at 7 in the morning and evening"
    gaps = (sentence.text[end : phrase.start].strip() for _, end in job.used if end <= phrase.start)
    of_hours = ("", "through the") if job.slots & PACED else ("and",)
    if (
        phrase.slots == {"parts"}
        and not phrase.chinese
        and job.repeats
        and any(gap in of_hours for gap in gaps)
    ):
        return True
    # "On Mondays at 9, fortnightly review"
    if (
        any(span.days > 7 for span in values(phrase.facts, "every"))
        and job.repeats
        and job.slots.isdisjoint(CYCLE | PACED)
        and not sentence.before("determiner_behind", phrase.start)
    ):
        return True
    if _is_loose_zone(phrase, job, sentence) or _is_leading_festival(phrase, job, sentence):
        return True
    if phrase.hold is Hold.BOUND or phrase.is_settled:
        return False
    # "Three times tomorrow", "overnight on Friday"
    says_when = phrase.slots == {"count"} or ("late",) in values(phrase.facts, "parts")
    if says_when and not job.is_timed and any(0 <= start - phrase.end <= 1 for start, _ in job.used):
        return True
    if not job.is_timed and phrase.slots & (OPEN_ENDS | {"lead"}) and (phrase.cued or phrase.leads):
        return True
    # "Half an hour after sunset every day"; "24 hours before my flight on Friday at 6am"
    of_an_event = "lead" in phrase.slots and sentence.before("transitive_behind", phrase.end)
    if of_an_event and (not job.is_timed or sentence.part_end(phrase.end) > job.used[0][0] > phrase.start):
        return True
    # The job fell back on a default, with just what it lacked left over.
    lacked = (
        (phrase.slots & TIME and not job.is_timed)
        or (phrase.slots & REPEATING and not job.repeats)
        or (phrase.slots & NAMED_DAY and job.slots.isdisjoint(DATING | REPEATING))
    )
    if lacked and not (phrase.weak or phrase.is_explained):
        return True
    if not job.repeats or "bare" in phrase.slots:
        return False
    ends = [slots_of(fact.value) for fact in phrase.facts if fact.slot in ("start", "until")]
    applies = any(slots & DATING or job.slots & PACED for slots in ends)
    return (applies and not _looks_back(phrase)) or bool(phrase.slots & {"except", "total"})
