"""Words that have a time and ask for no job: "what's the weather tomorrow?", "I hate Mondays"."""

from cronpro.core.errors import Text
from cronpro.nlp.clauses import RELATIVE_DAY, TIME, values
from cronpro.nlp.context import Context
from cronpro.nlp.split.segment import Segment
from cronpro.nlp.split.sentence import Sentence
from cronpro.nlp.split.task import Task

# Anything longer means business.
_LONGEST_REMARK = 160
_OF_ANY_DAY = frozenset({"clock", "parts", "offset", "weekdays", "zone", "window"})


def _asks_or_forbids(job: Segment, start: int, sentence: Sentence) -> bool:
    chinese = not sentence.text[start].isascii()
    # "When you get a chance, remind me…"
    cued = any(
        cue.start < start or chinese or sentence.find("separator", start, cue.start + 1)
        for cue in sentence.cues[:1]
    )
    if cued or (not chinese and any(used < start for used, _ in job.used)):
        return False
    how_to = sentence.at("how_to", start, sentence.text)
    is_marked = how_to or not job.repeats or sentence.text.rstrip().endswith("?")
    asks = sentence.at("inquiry", start) and is_marked and not sentence.at("favour", 0)
    return bool(asks or sentence.at("negation", start))


def _is_small_talk(job: Segment, task: Task, sentence: Sentence) -> bool:
    view = task.view
    if sentence.cues or task.kind == "remind" or len(view) > _LONGEST_REMARK or job.end < len(view):
        return False
    if sentence.at("inquiry", 0) and sentence.task_start >= job.used[0][1] > job.used[0][0] > 0:
        return True  # "When is Easter?"
    if job.slots & TIME and job.slots & RELATIVE_DAY and min(values(job.facts, "offset"), default=1) > 0:
        return False  # A clock time on a day that is said to lie ahead
    if job.slots == {"until"}:
        return True  # "It ran until 10"
    # What the task is to find out or pass on may say anything.
    relayed = sentence.find("looking_into", 0, len(view), view)
    end = relayed.start() if relayed else len(view)
    if sentence.find("intention", 0, end, view):
        return False
    start = sentence.part_start(0, job.used[0][0])
    openings = (sentence.at(rule, start, view) for rule in ("telling", "habit")[: 1 + job.repeats])
    may_be_past = job.slots <= _OF_ANY_DAY and not any(values(job.facts, "offset"))
    rules = ("small_talk", "bygone")[: 1 + may_be_past]
    signs = (*(sentence.find(rule, 0, len(view), view) for rule in rules), *openings)
    return any(sign and sign.end() <= end for sign in signs)


def _is_no_request(job: Segment, task: Task, sentence: Sentence) -> bool:
    if _is_small_talk(job, task, sentence):
        return True
    return bool(task.pieces) and bool(
        any(sentence.before("negation_behind", cue.start, task.view) for cue in sentence.cues[:1])
        or sentence.find("of_a_job", 0, len(task.view), task.view)
        or _asks_or_forbids(job, task.pieces[0][0], sentence)
    )


def check(job: Segment, task: Task, sentence: Sentence, context: Context) -> None:
    if _is_no_request(job, task, sentence):
        question = Text("Should this be scheduled as a job?", "要把这句话设为定时任务吗？")
        context.choose("not_a_request", question, [(Text("yes, schedule it", "是，设为任务"), None)], None)
