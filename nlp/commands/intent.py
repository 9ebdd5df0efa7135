"""Tells a command from a job whose task begins with a command word.

Words are a command when they open (or, in Chinese, close) with its verb, act on a job, and have no schedule
of their own. "Stop the dev server every night" has a schedule, and acts on a server.
"""

from typing import TYPE_CHECKING

from cronpro.core.errors import Text
from cronpro.nlp.clauses import BOUNDS, DATING, REPEATING, Fact, slots_of
from cronpro.nlp.commands.command import LEAD_INS, SCHEDULING, Command, NamesJob, Wording, intent_of
from cronpro.nlp.commands.moves import move_in, new_timing
from cronpro.nlp.commands.queries import query_in
from cronpro.nlp.context import Context
from cronpro.nlp.reading import Intent
from cronpro.nlp.split.phrase import Hold, Phrase
from cronpro.nlp.split.sentence import Sentence

if TYPE_CHECKING:
    from regex import Match

_LONGEST_COMMAND = 400
_ONE_DAY = frozenset({"offset", "period", "which", "monthdays", "weekdays", "festival"})


def command_in(
    phrases: list[Phrase], sentence: Sentence, names_job: NamesJob, context: Context
) -> Command | None:
    if len(sentence.text) > _LONGEST_COMMAND:
        return None
    wording = Wording(phrases, sentence, names_job)
    verb, closing = _opening_verb(wording), _closing_verb(wording)
    command = None
    if not verb and wording.find("asking") and (command := query_in(wording)):
        return command
    if not _asks_for_a_reminder(wording, verb, closing):
        command = _leaving_out(wording) or move_in(wording, verb)
        if not command and closing and (not verb or verb["run"] or verb["reschedule"]):
            command = _acting(wording, closing, context, closes=True)
        elif not command and verb and not verb["reschedule"]:
            command = _acting(wording, verb, context, closes=False)
    opens = (
        verb
        and (verb["sure"] or wording.find("reminder_noun"))
        and not verb["skip"]
        and verb.start() <= wording.start
    )
    if (command or opens) and (more := wording.find("another_request", sentence.said)):
        words = context.words((more.start(), wording.end))
        question = Text(
            f'Please say one thing at a time. "{words.lstrip(", ")}" is a request of its own.',
            f"请一次只说一件事。“{words.lstrip('，。；')}”是另一个请求。",
        )
        context.ask("two_requests", question, (more.start(), wording.end))
    return command or query_in(wording) or _doing_now(wording)


def _opening_verb(wording: Wording) -> "Match[str] | None":
    sentence, words, end = wording.sentence, wording.words, wording.end
    if verb := sentence.at("verb", wording.start, sentence.said) or sentence.at(
        "verb", wording.opening, words
    ):
        return verb
    # "School is out, so pause the homework reminder"
    start = sentence.part_start(0, end)
    if start <= wording.opening or any(
        each.start < start and each.slots & SCHEDULING and not each.background for each in wording.leading
    ):
        return None
    start = sentence.skip(start, end, LEAD_INS, sentence.said)
    verb = sentence.at("verb", start, sentence.said) or sentence.at(
        "verb", sentence.skip(start, end, LEAD_INS, words), words
    )
    return verb if verb and (verb["whole"] or sentence.find("job_noun", start, end, words)) else None


def _closing_verb(wording: Wording) -> "Match[str] | None":
    """At the end, before a remark (日报先停一下，回头再说), or after its object (进货的提醒跳过…)."""
    sentence, words = wording.sentence, wording.words
    scheduled_to = max((each.start for each in wording.free if each.slots & SCHEDULING), default=0)
    pauses = sentence.words["separator"].finditer(words, max(wording.opening, scheduled_to), wording.end)
    for end in (wording.end, *(pause.start() for pause in pauses)):
        if verb := sentence.before("verb_behind", end, words):
            return verb
    noun = wording.find("named_job")
    verb = noun and sentence.at("verb", sentence.skip(noun.end(), wording.end, text=words), words)
    return verb if verb and verb["sure"] and not verb["reschedule"] else None


def _asks_for_a_reminder(wording: Wording, verb: "Match[str] | None", closing: "Match[str] | None") -> bool:
    """ "Remind me to cancel the trial" is a job, whatever follows."""
    timed_close = closing and wording.free
    cues = (cue for cue in wording.sentence.cues if cue.of_me or (timed_close and cue.start <= wording.start))
    cue = next(cues, None)
    if (
        cue
        and verb
        and not verb["whole"]
        and cue.start > verb.end()
        and wording.sentence.find("separator", verb.end(), cue.start)
    ):
        # "Cancel the trial, remind me on the 5th"
        return not wording.find("another_request", wording.sentence.said)
    if cue is None or any(found and found.start() <= cue.start for found in (verb, closing)):
        return False
    # 每天提醒我喝水那个取消掉
    about_it = wording.sentence.find("demonstrative", cue.end, wording.end, wording.words)
    return not (about_it and (closing or new_timing(wording)))


def _leaving_out(wording: Wording) -> Command | None:
    """Only an exception, and no schedule: "don't remind me tomorrow", 周末不用叫我."""
    phrase = next((each for each in wording.phrases if each.facts[0].slot == "except"), None)
    if phrase is None or (phrase.start > wording.opening and not phrase.chinese):
        return None
    excepts = wording.sentence.at("excepting", phrase.start)
    if excepts or any(each.slots & SCHEDULING for each in wording.free) or wording.find("query_word"):
        return None
    said = slots_of(phrase.facts[0].value)
    if said & {"repeat", "habit", "window", "weekend"} and said.isdisjoint({"which", "period"}):
        return wording.command("reschedule", timing=phrase)
    return wording.command(
        "cancel"
        if phrase.chinese and wording.sentence.text.startswith(("以后", "今后"), wording.start)
        else "skip"
    )


def _acting(wording: Wording, verb: "Match[str]", context: Context, *, closes: bool) -> Command | None:
    """Pause, resume, cancel, skip and run."""
    command, free, sentence = wording.command(_nuanced(wording, verb), verb), wording.free, wording.sentence
    day = wording.phrases[0] if wording.phrases else None
    if command.intent == "cancel" and day and "weekdays" in day.slots and sentence.at("out_of", day.end):
        # "Remove Saturday from the gym reminder"
        left_out = [Fact("except", tuple(day.facts), *day.extent)]
        return wording.command("reschedule", verb, timing=day)._replace(timing=left_out)
    noun = wording.find("job_noun", command.words)
    of_a_job = (noun and noun["sure"]) or (closes and wording.find("pointing"))
    if command.intent == "run":
        now = wording.find("at_once", wording.sentence.said) and not verb["loose"]
        named = now or (noun and not (verb["loose"] and of_a_job)) or verb["sure"]
        return command if not free and (named or wording.names_job(command)) else None
    scheduled = any(phrase.slots & SCHEDULING for phrase in wording.leading)
    # 每周五交周报，下周五放假就不用了
    excepts = (
        scheduled
        and closes
        and not of_a_job
        and wording.phrases[-1].start > sentence.part_end(wording.leading[0].end)
    )
    if excepts and wording.phrases[-1].slots & (DATING | BOUNDS):
        return None
    # 每天看看有没有货，有货了就不用再提醒了
    if (
        scheduled
        and closes
        and sentence.find("condition", sentence.part_start(0, verb.start()) or verb.end(), verb.start() + 1)
    ):
        return None
    if verb["whole"] and not (scheduled and verb[0].isascii()):
        return command
    skips_one = command.intent == "skip" and not any(phrase.slots & REPEATING for phrase in free)
    if scheduled and not (closes and (of_a_job or skips_one)):
        return None
    skips = command.intent == "skip" and not any(
        phrase.slots >= {"clock"} and phrase.slots & REPEATING for phrase in free
    )
    if of_a_job or skips or (noun and all(phrase.subordinate for phrase in free)):
        return command
    if not free:
        names_nothing = (
            wording.sentence.skip(0, wording.end, ("filler", "generic"), command.words) == wording.end
        )
        # "Stop the hourly check", "stop the 5-minute check"
        paced = any("adverb" in phrase.slots for phrase in wording.phrases) or any(
            "-" in sentence.text[each.start : each.end] for each in sentence.lengths
        )
        return command if verb["sure"] or names_nothing or paced or wording.names_job(command) else None
    if command.intent == "cancel":
        unsure = bool(wording.find("event_noun"))
    else:
        untimed = not any(phrase.slots & SCHEDULING for phrase in free)
        unsure = command.intent == "skip" or (bool(verb["sure"]) and untimed)
    if not (noun or unsure or wording.names_job(command)):
        return None
    question = Text(
        "Is this about a job that you have, or a new one?", "这是要操作已有的任务，还是新建一个？"
    )
    choices = [(Text("a job that I have", "操作已有的任务"), command), (Text("a new job", "新建任务"), None)]
    return context.choose("command_or_job", question, choices, None)


def _nuanced(wording: Wording, verb: "Match[str]") -> Intent:
    """To stop something for a while is to pause it, and for one day to skip it."""
    intent, said = intent_of(verb), wording.sentence.said
    if intent != "cancel":
        return intent
    slots = slots_of(fact for phrase in wording.phrases for fact in phrase.facts)
    if (
        slots & (BOUNDS - {"except"})
        or (wording.sentence.lengths and verb[0].endswith("停"))
        or (verb[0].isascii() and wording.find("for_a_time", said))
    ):
        return "pause"
    declines = verb["whole"] and verb.groupdict().get("lasting") is None
    once = (declines and slots & _ONE_DAY and slots.isdisjoint(REPEATING)) or wording.find("this_once", said)
    return "skip" if once and not wording.find("for_good", said) else intent


def _doing_now(wording: Wording) -> Command | None:
    """A stored job's own task, asked for at once: "check the inbox now"."""
    if (
        any(each.hold is not Hold.BOUND for each in wording.phrases)
        or wording.sentence.cues
        or not wording.find("at_once")
    ):
        return None
    command = wording.command("run")
    return command if wording.names_job(command) else None
