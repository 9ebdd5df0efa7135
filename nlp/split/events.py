"""A reminder that is timed by an event: "the call is tomorrow at 3, remind me at 2"."""

from cronpro.nlp.clauses import CYCLE, DATING, NAMED_DAY, REPEATING, TIME, TIMING, Fact, first
from cronpro.nlp.split.phrase import Phrase
from cronpro.nlp.split.place import Place
from cronpro.nlp.split.segment import Segment
from cronpro.nlp.split.sentence import Sentence

_HOURS_AHEAD = 4


def _shortly_before(reminder: list[Fact], event: list[Fact]) -> bool:
    """Whether an hour with no am or pm is most likely just before the event's."""
    early, late = first(reminder, "clock"), first(event, "clock")
    if not (early and late) or early.value.half or early.value.parts or early.value.hour > 12:
        return False
    minutes = (late.value.hour - early.value.hour) * 60 + late.value.minute - early.value.minute
    return bool(0 < minutes % (12 * 60) <= _HOURS_AHEAD * 60)


def reminds_of_event(place: Place) -> bool:
    """Whether the job's time so far is an event's, and this phrase is the reminder's."""
    phrase, job = place.phrase, place.job
    if phrase.background:
        return False
    if place.pauses and all(each.background for each in job.phrases):
        return phrase.cued or (phrase.is_clear and not phrase.subordinate and place.pauses[-1][0] != "and")
    pause = place.pauses[-1].start() if place.pauses else place.since
    if not (phrase.cued and place.task_precedes) or place.sentence.cues_in(job.start, pause):
        return False
    leads_up = "lead" in phrase.slots or (
        phrase.slots.isdisjoint(DATING) and _shortly_before(phrase.facts, job.facts)
    )
    return not place.task_follows or leads_up


def retimes_event(place: Place) -> bool:
    """ "The party is on Saturday at 7pm, remind me that morning"."""
    phrase, job = place.phrase, place.job
    first_cue = phrase.cued and not place.sentence.cues_in(job.start, job.phrases[0].end)
    return first_cue and place.comes_later and "parts" in phrase.slots and bool(job.slots & TIME)


def reminder_of(event: Segment, phrase: Phrase) -> Segment:
    """The reminder's time, on the day of the event unless it has its own."""
    reminder = Segment(event.start, event.end)
    for each in event.phrases:
        each.is_settled = True
    if phrase.slots.isdisjoint(DATING) or "lead" in phrase.slots:
        reminder.add([fact for fact in event.facts if fact.slot not in TIMING])
    elif phrase.slots & DATING <= event.slots & {"weekdays", "monthdays"} and "which" not in phrase.slots:
        # "Yoga is every Wednesday, so remind me on Tuesday night"
        reminder.add([fact for fact in event.facts if fact.slot in CYCLE | {"repeat"}])
    reminder.add([fact._replace(slot="event") for fact in event.facts if fact.slot == "clock"])
    reminder.take(phrase)
    return reminder


def lend_day(job: Segment, phrases: list[Phrase], sentence: Sentence) -> None:
    """ "The toner comes on Thursday, so remind me at 11 that morning"; 明天10点的车，8点叫我."""
    if job.slots & (DATING | REPEATING):
        return
    that_day = sentence.find("that_day", 0, job.end, sentence.said)
    before = that_day.start() if that_day else job.phrases[0].start
    days = [phrase for phrase in phrases if phrase.slots & NAMED_DAY and phrase.end <= before]
    if len(days) != 1:
        return
    event = days[0]
    if that_day or (not event.is_past and ("lead" in job.slots or _shortly_before(job.facts, event.facts))):
        job.add([fact for fact in event.facts if fact.slot not in TIMING], first=True)
        job.add([fact._replace(slot="event") for fact in event.facts if fact.slot == "clock"])
