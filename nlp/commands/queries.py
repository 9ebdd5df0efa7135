"""Recognises a question about jobs: list, next, show or history."""

from cronpro.nlp.clauses import RELATIVE_DAY, REPEATING, TIMING, slots_of
from cronpro.nlp.commands.command import SCHEDULING, Command, Wording, intent_of


def query_in(wording: Wording) -> Command | None:
    sentence = wording.sentence
    # "Show me my tasks every morning" and "give me a reminder at 9" are jobs.
    of_a_reminder = (
        wording.find("asking")
        and not wording.find("separator")
        and wording.find("reminder_noun")
        and not any(cue.of_me for cue in sentence.cues)
    )
    if not of_a_reminder and any(
        each.slots & REPEATING or (each.leads and each.slots & SCHEDULING) for each in wording.free
    ):
        return None
    readings = [sentence.at("query", wording.start, text) for text in (sentence.text, wording.words)]
    found = max(filter(None, readings), key=lambda each: bool(each["sure"]), default=None)
    if not found:
        return None
    creates = any(
        cue.of_me or (cue.start <= wording.start and found[0].isascii()) for cue in sentence.cues[:1]
    )
    timed = any(each.cued and each.slots & (TIMING | {"delay"}) for each in wording.phrases)
    if creates and (timed or not (found["sure"] or wording.find("query_word"))):
        return None
    command, noun = wording.command(intent_of(found)), wording.find("job_noun")
    if not (found["sure"] or noun or wording.names_job(command)):
        return None
    if command.intent != "list":
        return command
    # Chinese nouns have no plural.
    several = (
        found["sure"] or wording.find("everything") or (noun and (noun["plural"] or not noun[0].isascii()))
    )
    if not several and (not noun or sentence.at("showing", wording.start)):
        return command._replace(intent="show")
    of_some_days = slots_of(command.facts) & RELATIVE_DAY
    return command._replace(intent="next") if of_some_days else command
