"""The two ends of a turn: a draft is shown and kept, or it is carried out."""

from itertools import starmap

from cronpro.core.lifecycle import changes, creation
from cronpro.core.operations.engine import Engine
from cronpro.core.operations.jobs import note_shown
from cronpro.core.operations.replies.jobs import JobView, Viewer
from cronpro.core.operations.replies.times import iso
from cronpro.core.operations.time_off import TimeOff, preview_time_off
from cronpro.core.operations.undo import Undone, undo_change
from cronpro.nlp.dialogue.drafts import LIFETIME, Draft, Drafts
from cronpro.nlp.dialogue.replies import (
    ChangesMade,
    Created,
    ExistingJob,
    Held,
    NewJob,
    Pending,
    ToAnswer,
    ToConfirm,
    asked,
    changes_made,
    marked,
    settled,
)


def held(draft: Draft, engine: Engine, undo: Undone | None = None) -> Pending:
    """Shows what would be done, and keeps it as a draft. What could not be done fails here, not later."""
    viewer, drafts = engine.viewer(draft.language), Drafts(engine.folder)
    jobs = _rehearsed(draft, engine, viewer) if draft.changes or draft.specs else []
    draft_id = drafts.save(draft, viewer.now)
    if draft.corrections or draft.meant:
        # What has been corrected can no longer be confirmed.
        drafts.discard(draft.conversation, but=draft_id)
    note_shown(engine, [change.job for change in draft.changes], draft_id)
    reply: Held = {
        "intent": draft.intent,
        "language": draft.language,
        "draft": draft_id,
        "expires_at": iso(viewer.now + LIFETIME, viewer.home),
    }
    if jobs:
        reply["jobs"] = jobs
    if undo:
        reply["undo"] = undo
    if time_off := _time_off(draft, engine):
        reply["time_off"] = time_off
    if draft.specs and not draft.corrections:
        reply = {**reply, **marked(draft.utterance.text, draft.schedule_spans)}
    if draft.question:
        asked_of = draft.corrections[-1] if draft.need == "correction" else draft.utterance
        return ToAnswer({**reply, **asked(draft.question, asked_of.text)})
    return ToConfirm({"status": "confirm", **reply})


def carried_out(draft: Draft, engine: Engine) -> Created | ChangesMade:
    once, viewer = draft.conversation, engine.viewer(draft.language)
    reply: Created | ChangesMade
    if draft.specs:
        saved = engine.create(draft.specs, language=draft.language, once=once)
        jobs = [job for job, _ in saved]
        reply = Created({**settled(draft.intent, draft.language), "jobs": list(starmap(viewer.saved, saved))})
    elif draft.undo_step:
        undone, jobs = undo_change(engine, draft.undo_step, language=draft.language), []
        reply = changes_made("undo", draft.language, undone["jobs"])
        reply["undo"] = undone
    else:
        time_off = _time_off(draft, engine)
        jobs = engine.change(*draft.changes, once=once)
        reply = changes_made(draft.intent, draft.language, viewer.many(jobs))
        if time_off:
            reply["time_off"] = time_off
    Drafts(engine.folder).discard(once)
    note_shown(engine, [job.id for job in jobs])
    return reply


def _time_off(draft: Draft, engine: Engine) -> TimeOff | None:
    """A stretch, or several jobs, are read back in a few lines and not job by job."""
    verbs = {change.verb for change in draft.changes}
    is_stretch = any(change.start for change in draft.changes)
    if verbs in ({"pause"}, {"skip"}, {"resume"}) and not any(change.fires for change in draft.changes):
        return preview_time_off(engine, draft.changes) if is_stretch or len(draft.changes) > 1 else None
    return None


def _rehearsed(draft: Draft, engine: Engine, viewer: Viewer) -> list[NewJob | ExistingJob | JobView]:
    ledger = engine.rehearse()
    if draft.changes:
        return [viewer.job(changes.apply(ledger, change)) for change in draft.changes]
    saved = creation.create(ledger, draft.specs, draft.language)
    return [
        NewJob(
            {
                **viewer.proposal(spec.model_copy(update={"name": job.name, "recipient": job.recipient})),
                "exists": False,
            }
        )
        if created
        else ExistingJob({**viewer.job(job), "exists": True})
        for spec, (job, created) in zip(draft.specs, saved, strict=True)
    ]
