"""`say`, `confirm` and `edit` by phrase. Each call gives one reply: ok, confirm, ask or error."""

from contextlib import suppress
from datetime import date, datetime, timedelta

from cronpro.core import progress
from cronpro.core.errors import CronproError, Language, Text
from cronpro.core.jobs.model import JobSpec
from cronpro.core.jobs.options import Options
from cronpro.core.jobs.surroundings import current_folder
from cronpro.core.operations.engine import Engine
from cronpro.core.operations.replies.jobs import Viewer
from cronpro.core.operations.undo import preview_undo
from cronpro.core.schedule import fires, values, words, zones
from cronpro.core.schedule.model import Once
from cronpro.core.store import last_shown
from cronpro.core.store.last_shown import LastShown
from cronpro.core.store.settings import detected_zone
from cronpro.nlp import reader
from cronpro.nlp.commands.command import QUERIES
from cronpro.nlp.commands.stance import objects, stance_of
from cronpro.nlp.commands.targets import RECENT
from cronpro.nlp.dialogue import answering, outcomes, spoken
from cronpro.nlp.dialogue.agreement import is_no, is_yes, place_in
from cronpro.nlp.dialogue.drafts import Draft, Drafts, Need, conversation_of, new_conversation
from cronpro.nlp.dialogue.plans import Plan
from cronpro.nlp.dialogue.replies import DialogueReply, Discarded, refused
from cronpro.nlp.normalise import valid
from cronpro.nlp.reading import Question, Refusal, Understood, Utterance

# Losing a fire while deciding does not matter if the next is this close behind it.
_SOON = 300
_TIME_TO_CONFIRM = timedelta(minutes=1)
# A pick for one of these says what the words are about, and not what would be done to it.
_ONLY_POINTS = ("which_job", "command_or_job", "what_to_undo")


class Dialogue:
    """`language` is that of the words last read, in which to report an error."""

    def __init__(self, engine: Engine) -> None:
        self.language: Language = engine.settings().spoken
        self._engine = engine
        self._drafts = Drafts(engine.folder)

    def say(self, text: str, options: Options | None = None, *, yes: bool = False) -> DialogueReply:
        """`yes` accepts the assumptions. It answers no question, and locks no zone."""
        self.language = reader.language_of(text)
        options, shown = options or Options(), last_shown.load(self._engine.folder, self._engine.recipient)
        waiting = self._waiting(shown) if options == Options() else None
        if waiting and (stance := stance_of(text)):
            if stance == "change":
                return self._take_words(waiting, text, yes)
            if (stance, waiting.intent) != ("undo", "undo"):
                return self._drop(waiting)
        timezone = zones.find(options.timezone) if options.timezone else self._engine.settings().timezone
        # Its validator is the costliest to build, and a draft that is carried out at once never needs it.
        draft = Draft.model_construct(
            conversation=new_conversation(),
            utterance=self._utterance(text, timezone or detected_zone()),
            options=options._replace(
                timezone=None, folder=options.folder or ((options.exec or options.cwd) and current_folder())
            ),
            recipient=self._engine.recipient,
            shown=shown,
            zone_guessed=timezone is None,
        )
        reply = self._read(draft, accepted=yes)
        if waiting and reply["status"] == "error" and reply["code"] == "no_schedule" and objects(text):
            return self._take_words(waiting, text, yes)
        return reply

    def edit(self, name: str, phrase: str, options: Options, on: date | None = None) -> DialogueReply:
        """A new timing in words, with any other options, in one step unless there is a question.

        With `on`, that day's fire moves alone.
        """
        if options.type or set(options.timing()) - {"align"}:
            raise values.usage(
                "Give the new timing as a phrase or as flags, not both.",
                "新的时间请用一句话或参数给出，不要同时用。",
            )
        job = self._engine.job(name)
        utterance = self._utterance(phrase, zones.find(options.timezone or job.schedule.timezone))
        draft = Draft(
            conversation=new_conversation(),
            utterance=utterance,
            options=options,
            editing=job.id,
            on=on,
            recipient=self._engine.recipient,
        )
        return self._read(draft, accepted=True)

    def confirm(
        self, draft_id: str, pick: int | None = None, answer: str | None = None, *, yes: bool | None = None
    ) -> DialogueReply:
        """Carries out what was shown, or takes an answer or a correction.

        An answer that only chooses among what was shown is carried out too, and any other is shown first.
        `yes` overrides that either way.
        """
        answer = (answer or "").strip() or None
        if (done := self._engine.confirmed(conversation_of(draft_id))) is not None:
            if answer and stance_of(answer):
                raise _saved_already()
            viewer = self._viewer()
            jobs = [viewer.saved(job, created=False) for job in done]
            return {"status": "ok", "already_confirmed": True, "language": self.language, "jobs": jobs}
        draft = self._drafts.load(draft_id, self._viewer().now)
        self.language = draft.language
        # A draft is carried out for whoever it was said for.
        caller, self._engine.recipient = self._engine.recipient, draft.recipient
        try:
            return self._take(draft, pick, answer, yes)
        finally:
            self._engine.recipient = caller

    def discard(self, draft_id: str) -> None:
        self._drafts.discard(conversation_of(draft_id))

    def _take(self, draft: Draft, pick: int | None, answer: str | None, yes: bool | None) -> DialogueReply:
        if pick is not None and not 1 <= pick <= len(draft.question.choices if draft.question else ()):
            raise _bad_pick(draft)
        if answer and answering.withdraws(draft, answer):
            return self._drop(draft)
        if draft.need == "zone" and not (answer and draft.specs and stance_of(answer) == "change"):
            return self._take_zone(draft, answer, yes)
        if draft.question and pick:
            return self._take_pick(draft, draft.question, pick, yes)
        if answer and (draft.question or not is_yes(answer)):
            return self._take_words(draft, answer, yes)
        if draft.question:
            return outcomes.held(draft, self._engine)
        return self._again(draft) if self._is_stale(draft) else outcomes.carried_out(draft, self._engine)

    def _viewer(self) -> Viewer:
        return self._engine.viewer(self.language)

    def _utterance(self, text: str, timezone: str) -> Utterance:
        now = datetime.now(zones.zone(timezone)).replace(microsecond=0)
        return Utterance(valid(text), now, timezone, self._engine.settings().holidays)

    def _waiting(self, shown: LastShown) -> Draft | None:
        """The draft that was shown last, if that was lately and it is still open."""
        now = self._viewer().now
        if shown.draft and now - shown.at <= RECENT:
            with suppress(CronproError):
                return self._drafts.load(shown.draft, now)
        return None

    def _drop(self, draft: Draft) -> Discarded:
        self._drafts.discard(draft.conversation)
        return {"status": "ok", "discarded": True, "language": self.language}

    def _take_zone(self, draft: Draft, answer: str | None, yes: bool | None) -> DialogueReply:
        if answer and is_no(answer):
            question = Text("Which time zone are you in?", "你在哪个时区？")
            return self._ask(draft.changed(specs=()), "zone", question)
        agrees = not answer or is_yes(answer)
        if agrees and (locked := self._engine.settings().timezone):
            # It was locked after this draft asked, and a yes to the old guess must not undo that.
            shown = bool(draft.specs) and locked == draft.utterance.timezone
            draft = draft.in_zone(locked).changed(zone_guessed=False)
            return self._read(draft, accepted=shown and yes is not False, resumed=True)
        if agrees and not (draft.question and draft.question.choices):
            return outcomes.held(draft, self._engine)
        timezone = draft.utterance.timezone if agrees else zones.find(place_in(answer or ""))
        shown = bool(draft.specs) and timezone == draft.utterance.timezone
        self._engine.configure("timezone", timezone)
        draft = draft.in_zone(timezone).changed(zone_guessed=False)
        return self._read(draft, accepted=shown if yes is None else yes, resumed=True)

    def _take_pick(self, draft: Draft, question: Question, pick: int, yes: bool | None) -> DialogueReply:
        if not self._still_asks(draft, question):
            return self._read(draft.without_picks(), accepted=False)
        corrected, draft = bool(draft.corrections), answering.answered(draft, question, pick)
        if yes is not None:
            return self._read(draft, accepted=yes, resumed=True)
        unseen = question.code in _ONLY_POINTS
        return self._read(draft, accepted=not corrected, resumed=True, shows_commands=unseen)

    def _take_words(self, draft: Draft, text: str, yes: bool | None) -> DialogueReply:
        if draft.question and not self._still_asks(draft, draft.question):
            return self._read(draft.without_picks(), accepted=False)
        said = self._utterance(text, draft.utterance.timezone)
        answered = answering.with_words(draft, said, Plan(draft, self._engine))
        shown = (
            draft.need == "task" or draft.editing is not None
        ) and answered.corrections == draft.corrections
        return self._read(answered, accepted=shown if yes is None else yes, resumed=True)

    def _still_asks(self, draft: Draft, question: Question) -> bool:
        """A pick counts by its place, and the choices can change with the jobs or with an upgrade."""
        if (
            draft.need not in ("reading", "correction")
            or not question.choices
            or question.code == answering.UNCLEAR
        ):
            return True
        reading = Plan(draft, self._engine).reading
        return isinstance(reading, Question) and reading.choices == question.choices

    def _read(
        self, draft: Draft, *, accepted: bool, resumed: bool = False, shows_commands: bool = False
    ) -> DialogueReply:
        """`shows_commands` reads a change to a job back, even where it is `accepted`."""
        with progress.stage(progress.READING):
            plan = Plan(draft, self._engine)
        reading = plan.reading
        # A bare "7pm" says nothing of its speaker's language.
        if not (draft.editing or draft.corrections) or reading.language == "zh":
            self.language = reading.language
        draft = draft.changed(
            language=self.language, need="confirmation", question=None, specs=(), changes=(), undo_step=None
        )
        if not isinstance(reading, Understood):
            return self._unsettled(draft, plan, reading)
        if reading.intent in QUERIES.values():
            return spoken.answer(self._engine, self._viewer(), reading, plan.ids)
        draft, undo = draft.changed(intent=reading.intent), None
        if reading.intent == "create":
            draft = draft.changed(specs=plan.specs(reading), schedule_spans=reading.spans)
            if draft.zone_guessed and not all(job.zone_named for job in reading.jobs):
                return self._ask_zone(draft)
            for spec, proposal in zip(draft.specs, reading.jobs, strict=True):
                if not spec.task and not proposal.alarm:
                    return self._ask_task(draft, spec)
        elif reading.intent == "undo":
            undo = preview_undo(self._engine, language=self.language)
            draft = draft.changed(undo_step=undo["step"])
        else:
            draft = draft.changed(changes=plan.changes(reading))
        if resumed and self._is_stale(draft):
            return self._again(draft)
        if accepted and not (shows_commands and not draft.specs):
            return outcomes.carried_out(draft, self._engine)
        return outcomes.held(draft, self._engine, undo)

    def _unsettled(self, draft: Draft, plan: Plan, reading: Question | Refusal) -> DialogueReply:
        if plan.corrected:
            corrections = draft.corrections[: plan.corrected]
            draft = draft.changed(
                need="correction", question=answering.about_correction(reading), corrections=corrections
            )
            return outcomes.held(draft, self._engine)
        if isinstance(reading, Refusal):
            # What has passed in the machine's zone may still be ahead in the user's.
            if draft.zone_guessed and "past" in reading.code:
                return self._ask_zone(draft)
            return refused(reading, draft.utterance.text)
        if draft.zone_guessed and not plan.ids:
            return self._ask_zone(draft)
        return outcomes.held(draft.changed(need="reading", question=reading), self._engine)

    def _is_stale(self, draft: Draft) -> bool:
        """Whether a fire that was shown has gone by."""
        said, now = (draft.utterance, *draft.corrections)[-1].now.timestamp(), self._viewer().now
        schedules = [spec.schedule for spec in draft.specs]
        for schedule in schedules + [change.schedule for change in draft.changes if change.schedule]:
            first, following = fires.next_stamp(schedule, said), fires.next_stamp(schedule, now)
            if first != following and (following is None or following > now + _SOON or schedule.count):
                return True
        return False

    def _again(self, draft: Draft) -> DialogueReply:
        """Reads the words as of now, and asks again. A wait too short to confirm in time just starts now."""
        zone = draft.utterance.timezone
        corrections = tuple(self._utterance(each.text, zone) for each in draft.corrections)
        fresh = draft.changed(utterance=self._utterance(draft.utterance.text, zone), corrections=corrections)
        reply = self._read(fresh, accepted=_is_a_short_wait(draft))
        if reply["status"] == "error" and len(draft.specs) == 1:
            spec = draft.specs[0]
            options = draft.options._replace(task=spec.task or None, kind=spec.kind, name=spec.name or None)
            question = Text("That time has passed. When instead?", "那个时间已经过去了，改到什么时候？")
            return self._ask(fresh.changed(options=options, specs=(), corrections=()), "time", question)
        if reply["status"] != "ok":
            reply["time_passed"] = True
        return reply

    def _ask_zone(self, draft: Draft) -> DialogueReply:
        timezone = draft.utterance.timezone
        label = words.zone_label(timezone, draft.utterance.now.timestamp())
        question = Text(
            f"No time zone is locked yet. This machine's is {label}. Is that yours?",
            f"还没有锁定时区。本机时区是 {label}，你在这个时区吗？",
        )
        return self._ask(draft, "zone", question, Text(f"Yes, lock {timezone}", f"是，锁定 {timezone}"))

    def _ask_task(self, draft: Draft, spec: JobSpec) -> DialogueReply:
        when = self._viewer().proposal(spec, 0)["description"]
        if spec.kind == "remind":
            return self._ask(draft, "task", Text(f"Remind you of what, {when}?", f"{when}，提醒你什么？"))
        return self._ask(draft, "task", Text(f"What should happen {when}?", f"{when}，要做什么？"))

    def _ask(self, draft: Draft, need: Need, question: Text, *choices: Text) -> DialogueReply:
        code = {"zone": "no_timezone", "task": "no_task", "time": "time_passed"}[need]
        language = self.language
        asked = Question(language, code, question.in_(language), tuple(c.in_(language) for c in choices))
        return outcomes.held(draft.changed(need=need, question=asked), self._engine)


def _saved_already() -> CronproError:
    return CronproError(
        "already_confirmed",
        Text("That draft was confirmed, so it can no longer be corrected.", "这份草稿已经确认，不能再更正。"),
        Text(
            "Give the same words to `cronpro say`, to change the job.",
            "要修改任务，请用 `cronpro say` 再说一次。",
        ),
    )


def _bad_pick(draft: Draft) -> CronproError:
    count = len(draft.question.choices) if draft.question else 0
    if not count:
        return values.usage(
            "This draft offers no choices to --pick from.", "这份草稿没有可供 --pick 的选项。"
        )
    return values.usage(f"--pick must be from 1 to {count}.", f"--pick 必须在 1 到 {count} 之间。")


def _is_a_short_wait(draft: Draft) -> bool:
    """As "in 10 seconds" is."""
    rules = [rule for spec in draft.specs for rule in spec.schedule.rules]
    soon = draft.utterance.now + _TIME_TO_CONFIRM
    return bool(rules) and all(
        isinstance(rule, Once) and not rule.on_clock and rule.at <= soon for rule in rules
    )
