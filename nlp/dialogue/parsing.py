"""A reading as JSON, with nothing stored."""

from cronpro.core.jobs import JobSpec
from cronpro.core.views import PREVIEW_FIRES, Json, Viewer
from cronpro.nlp.reading import Proposal, Question, Refusal, Understood, Utterance


def as_spec(proposal: Proposal) -> JobSpec:
    return JobSpec(
        kind=proposal.kind, task=proposal.task, schedule=proposal.schedule, assumptions=proposal.assumptions
    )


def unsettled(reading: Question | Refusal, text: str) -> Json:
    """A question or a refusal. `words` are the ones at issue, and `span` is where they are in `text`."""
    reply: Json = (
        {"status": "ask", "question": reading.question, "choices": list(reading.choices)}
        if isinstance(reading, Question)
        else {"status": "error", "message": reading.message, "hint": reading.hint}
    )
    reply |= {"code": reading.code, "language": reading.language}
    if reading.span:
        reply |= {"text": text, "span": list(reading.span), "words": text[slice(*reading.span)]}
    return reply


def parse(utterance: Utterance, count: int = PREVIEW_FIRES) -> Json:
    from cronpro.nlp.reader import read

    reading = read(utterance)
    if not isinstance(reading, Understood):
        return unsettled(reading, utterance.text)
    viewer = Viewer(reading.language, utterance.timezone, utterance.now.timestamp())
    jobs = [viewer.proposal(as_spec(proposal), count) for proposal in reading.jobs]
    return {"status": "ok", "intent": reading.intent, "language": reading.language, "jobs": jobs}
