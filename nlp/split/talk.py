"""Words that have a time and ask for no job: "what's the weather tomorrow?", "I hate Mondays"."""

from cronpro.core.errors import Text
from cronpro.nlp.clauses import PACED, TIME
from cronpro.nlp.context import Context
from cronpro.nlp.split.segment import Segment
from cronpro.nlp.split.sentence import Sentence
from cronpro.nlp.split.task import Task

# Anything longer means business: in characters, and in bytes of task where a clock time is given.
_LONGEST_REMARK, _LONGEST_TIMED_REMARK = 160, 18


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
    asks = sentence.at("inquiry", start) and (how_to or not job.repeats) and not sentence.at("favour", 0)
    return bool(asks or sentence.at("negation", start))


def _tells_what_happened(job: Segment, task: Task, sentence: Sentence) -> bool:
    start = sentence.part_start(0, job.used[0][0])
    told = sentence.at("narration", start, task.view)
    return bool(told and not sentence.find("looking_into", start, told.end() - 2) and "each" not in job.slots)


def _is_small_talk(job: Segment, task: Task, sentence: Sentence) -> bool:
    end = len(task.view)
    if sentence.cues or task.kind == "remind" or end > _LONGEST_REMARK or job.end < end:
        return False
    if not task.pieces and sentence.at("inquiry", 0):
        return True  # "When is Easter?"
    if sentence.find("greeting", 0, end, task.view) or _tells_what_happened(job, task, sentence):
        return True
    is_exact = job.slots & (TIME | PACED) and len(task.text.encode()) > _LONGEST_TIMED_REMARK
    remark = None if is_exact else sentence.find("remark", 0, end, task.view)
    return bool(remark and not sentence.find("looking_into", 0, remark.start()))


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
