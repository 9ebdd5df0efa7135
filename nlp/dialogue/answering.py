"""Works what the user says next into a draft: as an answer to its question, or as a correction."""

from cronpro.core.errors import Text
from cronpro.nlp import reader
from cronpro.nlp.clauses.scan import Scanned
from cronpro.nlp.clauses.values import Clock, Parts
from cronpro.nlp.commands.stance import (
    job_named,
    stance_of,
    timing_correction,
    without_lead_in,
    without_objection,
)
from cronpro.nlp.dialogue.agreement import is_no
from cronpro.nlp.dialogue.drafts import Draft
from cronpro.nlp.dialogue.plans import Plan
from cronpro.nlp.reading import Question, Refusal, Utterance

UNCLEAR = "unclear_correction"
_AS_SHOWN = Text("leave it as it was shown", "不改了，保持原样")


def about_correction(reading: Question | Refusal) -> Question:
    """A correction that fails leaves the draft open, and no longer ready for a yes."""
    language = reading.language
    if isinstance(reading, Refusal):
        again = Text("What should it be?", "要改成什么？").in_(language)
        reading = Question(language, UNCLEAR, f"{reading.message} {again}")
    if reading.code != UNCLEAR:
        return reading
    return reading._replace(choices=(*reading.choices, _AS_SHOWN.in_(language)), gists=())


def withdraws(draft: Draft, answer: str) -> bool:
    """To a question, "no" and "cancel" may be answers."""
    stance = stance_of(answer)
    if draft.question:
        return stance == "withdrawal"
    return stance in ("withdrawal", "cancel", "undo") or is_no(answer)


def with_words(draft: Draft, said: Utterance, plan: Plan) -> Draft:
    reader.check_length(said.text)
    scanned, question = Scanned(said.text), draft.question
    may_name_a_job = bool(draft.changes) or (
        draft.need == "reading" and question and question.code == "which_job"
    )
    if may_name_a_job and not draft.editing and (job := job_named(scanned, plan.jobs)):
        return draft.changed(meant=plan.ids[job.name], utterance=draft.utterance._replace(picks=()))
    correction = said if timing_correction(scanned) else said._replace(text=without_objection(scanned))
    if question and question.code == UNCLEAR:
        return draft.changed(corrections=(*draft.corrections[:-1], correction))
    if question is None or _corrects_something_else(draft, question, scanned):
        return draft.changed(corrections=(*draft.corrections, correction))
    if draft.need == "task":
        return draft.changed(tasks=(*draft.tasks, said.text))
    if draft.need == "time":
        return draft.changed(utterance=said._replace(text=without_lead_in(scanned)))
    return answered(draft, question, without_lead_in(scanned))


def answered(draft: Draft, question: Question, reply: int | str) -> Draft:
    if draft.need == "correction":
        *earlier, last = draft.corrections
        if question.code == UNCLEAR and reply == len(question.choices):
            return draft.changed(corrections=tuple(earlier))
        return draft.changed(corrections=(*earlier, reader.answer(last, question, reply)))
    return draft.changed(utterance=reader.answer(draft.utterance, question, reply))


def _corrects_something_else(draft: Draft, question: Question, scanned: Scanned) -> bool:
    """As "just remind me" does, or "make it Thursday" where the question is "am or pm?"."""
    if stance_of(scanned.original) != "change" or draft.need == "correction":
        return False
    command = timing_correction(scanned)
    if command is None or draft.need in ("task", "zone"):
        return True
    return question.code == "am_or_pm" and not (command.timing and command.timing.has(Clock, Parts))
