"""Recognises a command that gives a job a new timing, and which of its phrases that is."""

from typing import TYPE_CHECKING

from cronpro.nlp.clauses import ANCHORS, REPEATING, TIMING, Fact, first, values
from cronpro.nlp.commands.command import SCHEDULING, Command, Wording
from cronpro.nlp.split.phrase import Hold, Phrase

if TYPE_CHECKING:
    from regex import Match


def new_timing(wording: Wording) -> "tuple[Phrase, Match[str]] | None":
    """The phrase after "to" or 改到, and that word."""
    sentence = wording.sentence
    for phrase in reversed(wording.phrases):
        # The phrase may have taken the 到 of 改到 as its own.
        if found := sentence.before(
            "new_timing_behind", phrase.start + (sentence.text[phrase.start] in "到至在")
        ):
            return phrase, found
    return None


def move_in(wording: Wording, verb: "Match[str] | None") -> Command | None:
    verb = verb if verb and verb["reschedule"] else None
    timing = new_timing(wording)
    if timing and not timing[1][0].isascii() and (verb or not timing[1]["bare"]):
        phrase, marker = timing
        return (
            None
            if _has_own_schedule(wording, *timing)
            else wording.command("reschedule", verb, marker, timing=phrase)
        )
    if any(each.slots & SCHEDULING for each in wording.leading):
        return None
    last = wording.phrases[-1] if wording.phrases else None
    shift = last if last and "lead" in last.slots and last.slots.isdisjoint(ANCHORS) else None
    if shift and shift.chinese and _closes(wording, shift):
        return wording.command("reschedule", timing=shift)
    if wording.leading:
        return None
    instead = "instead" in wording.words
    noun = wording.find("job_noun") if verb or instead else None
    of_a_job = bool(noun and noun["sure"])
    if not (verb or of_a_job):
        return None
    if timing or shift:
        return wording.command("reschedule", verb, timing=timing[0] if timing else shift)
    if last and wording.sentence.text.startswith("from", last.start) and (ends := _from_and_to(last)):
        command = wording.command("reschedule", verb, timing=last)
        return command._replace(facts=command.facts + ends[0], timing=ends[1])
    if last and len(wording.phrases) > 1 and wording.sentence.before("old_timing_behind", last.start):
        return wording.command("reschedule", verb, timing=wording.phrases[-2])
    by_a_length = bool(wording.sentence.lengths)
    if of_a_job or instead or (verb and verb["sure"]):
        stands = last and last.hold is not Hold.BOUND and not by_a_length
        return wording.command("reschedule", verb, timing=last if stands else None)
    named = noun or (by_a_length and wording.find("shift"))
    return wording.command("reschedule", verb) if named and not wording.free else None


def _has_own_schedule(wording: Wording, timing: Phrase, marker: "Match[str]") -> bool:
    """明天9点把会议改到周五 is a job: it has a time besides the new one, and that is not the old."""
    sentence, noun = wording.sentence, wording.find("job_noun")
    if wording.leading and not noun and sentence.part_end(wording.leading[0].end) < marker.start():
        return True
    times = [each for each in wording.leading if each.slots & TIMING and each is not timing]
    return any(
        each.start < sentence.text.find("把") or not (noun or each.slots & REPEATING) for each in times
    )


def _closes(wording: Wording, shift: Phrase) -> bool:
    """日报推迟半小时"""
    sentence = wording.sentence
    followed = sentence.has_task(shift.end, wording.end) or any(
        cue.of_me or cue.start >= shift.end for cue in sentence.cues_in(shift.start - 3, wording.end)
    )
    if followed:
        return False
    return sentence.has_task(0, shift.start) or bool(
        sentence.find("reminder_noun", 0, shift.start, sentence.said)
        and not any(cue.of_me for cue in sentence.cues)
    )


def _from_and_to(phrase: Phrase) -> tuple[list[Fact], list[Fact]] | None:
    """The old and new timing in "from 5pm to 3pm" or "from Monday to Friday", read as a stretch."""
    if phrase.slots & {"interval", "except", "daily"}:
        return None
    if phrase.slots >= {"start", "until"}:
        return list(values(phrase.facts, "start")[0]), list(values(phrase.facts, "until")[0])
    days = first(phrase.facts, "weekdays") or first(phrase.facts, "monthdays")
    if (fact := phrase.facts[0]).slot == "window":
        old, new = ([fact._replace(slot="clock", value=clock)] for clock in fact.value)
    elif days and phrase.slots & {"habit", "ranged"}:
        old, new = ([days._replace(value=(day,))] for day in (days.value[0], days.value[-1]))
    else:
        return None
    return old, new + [each for each in phrase.facts if each.start > fact.start]
