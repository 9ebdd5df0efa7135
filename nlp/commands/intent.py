"""Tells a command from a job whose task begins with a command word.

Words are a command when they open (or, in Chinese, close) with its verb, act on a job, and have no schedule
of their own. "Stop the dev server every night" has a schedule, and acts on a server.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, cast, get_args

from cronpro.core.errors import Text
from cronpro.nlp.clauses import ANCHORS, BOUNDS, REPEATING, TIMING, Fact, Slots, first, slots_of, values
from cronpro.nlp.context import Context
from cronpro.nlp.reading import Intent
from cronpro.nlp.split.phrases import Hold, Phrase, phrase_of
from cronpro.nlp.split.sentence import Sentence, blanked

if TYPE_CHECKING:
    from regex import Match

_LONGEST_COMMAND = 400
_INTENTS = get_args(Intent)[1:]
_SCHEDULING = TIMING | REPEATING | {"delay"}
_ONE_DAY = frozenset({"offset", "period", "which", "monthdays", "weekdays", "festival"})


class Command(NamedTuple):
    """`words` is the sentence with its verb and times blank. `facts` are the times that pick out the job or
    its fires; `timing` is the new one, for reschedule."""

    intent: Intent
    words: str
    facts: list[Fact]
    timing: list[Fact] | None = None


# Whether a command's words name a stored job.
NamesJob = Callable[[Command], bool]


def _intent_of(found: "Match[str]") -> Intent:
    return cast(Intent, next(intent for intent in _INTENTS if found.groupdict().get(intent) is not None))


def _from_and_to(phrase: Phrase) -> tuple[list[Fact], list[Fact]] | None:
    """The old and new timing in "from 5pm to 3pm" or "from Monday to Friday", read as a stretch."""
    fact = phrase.facts[0]
    if fact.slot == "window":
        old, new = ([fact._replace(slot="clock", value=clock)] for clock in fact.value)
    elif fact.slot in ("weekdays", "monthdays") or phrase.slots & {"habit", "ranged"}:
        days = first(phrase.facts, "weekdays") or first(phrase.facts, "monthdays")
        if not (days and phrase.slots & {"habit", "ranged"}):
            return None
        old, new = ([days._replace(value=(day,))] for day in (days.value[0], days.value[-1]))
    elif phrase.slots >= {"start", "until"}:
        return list(values(phrase.facts, "start")[0]), list(values(phrase.facts, "until")[0])
    else:
        return None
    return old, new + [each for each in phrase.facts if each.start > fact.start]


class _Recogniser:
    def __init__(
        self, phrases: list[Phrase], sentence: Sentence, names_job: NamesJob, context: Context
    ) -> None:
        self.sentence, self.names_job, self.context = sentence, names_job, context
        self.phrases = phrases
        words = blanked(sentence.said, [(each.start, each.end) for each in [*phrases, *sentence.lengths]])
        self.end = len(words)
        while (closer := sentence.before("filler_behind", self.end, words)) and closer[0]:
            self.end = closer.start()
        self.words = words[: self.end].ljust(len(words))
        self.start = sentence.skip(0, len(words), ("filler", "connective", "wish"), sentence.said)
        self.opening = sentence.skip(self.start, len(words), ("filler", "connective", "wish"), self.words)
        self.free = [each for each in phrases if each.is_clear and each.slots & ANCHORS - {"vague"}]
        self.leading = [
            each for each in self.free if each.start <= self.opening or (each.chinese and each.leads)
        ]

    def _find(self, rule: str, text: str | None = None) -> "Match[str] | None":
        return self.sentence.find(rule, 0, len(self.words), self.words if text is None else text)

    def _command(
        self, intent: Intent, verb: "Match[str] | None" = None, timing: Phrase | None = None
    ) -> Command:
        lengths = [phrase_of([clause], Hold.BOUND, self.sentence) for clause in self.sentence.lengths]
        if intent == "reschedule" and timing is None and lengths:
            timing = lengths.pop()
        blanks = [each.extent for each in filter(None, [timing])] + ([verb.span()] if verb else [])
        facts = [
            fact for phrase in [*self.phrases, *lengths] if phrase is not timing for fact in phrase.facts
        ]
        if intent == "skip":
            # "Skip tomorrow" and 明天不用 were read as exceptions.
            facts = [each for fact in facts for each in (fact.value if fact.slot == "except" else [fact])]
        return Command(intent, blanked(self.words, blanks), facts, timing.facts if timing else None)

    def command(self) -> Command | None:
        sentence = self.sentence
        verb = sentence.at("verb", self.start, sentence.said) or sentence.at("verb", self.opening, self.words)
        verb = verb or self._verb_after_remark()
        behind = sentence.before("verb_behind", self.end, self.words)
        for pause in sentence.words["separator"].finditer(self.words, self.opening, self.end):
            # 日报先停一下，回头再说
            if not (
                behind or any(each.start > pause.start() and each.slots & _SCHEDULING for each in self.free)
            ):
                behind = sentence.before("verb_behind", pause.start(), self.words)
        behind = behind or self._verb_after_noun()
        if not self._asks_for_a_reminder(verb, behind):
            if command := self._leaving_out() or self._moving(verb):
                return command
            if behind and not (verb and not verb["run"] and not verb["reschedule"]):
                return self._acting(behind, closes=True) or self._asking()
            if verb and not verb["reschedule"]:
                return self._acting(verb, closes=False) or self._asking()
        return self._asking() or self._doing_now()

    def _doing_now(self) -> Command | None:
        """A stored job's own task, asked for at once: "check the inbox now"."""
        command = self._command("run")
        now = not (self.phrases or self.sentence.cues) and self._find("at_once")
        return command if now and self.names_job(command) else None

    def _verb_after_remark(self) -> "Match[str] | None":
        """ "School is out, so pause the homework reminder"."""
        sentence = self.sentence
        start = sentence.part_start(0, self.end)
        if start <= self.opening or any(each.start < start and not each.background for each in self.leading):
            return None
        start = sentence.skip(start, self.end, ("filler", "connective", "wish"), self.words)
        verb = sentence.at("verb", start, self.words)
        return (
            verb
            if verb and (verb["whole"] or sentence.find("job_noun", start, self.end, self.words))
            else None
        )

    def _verb_after_noun(self) -> "Match[str] | None":
        """进货的提醒跳过…, whatever else follows."""
        noun = self._find("job_noun")
        if not noun or noun[0].isascii() or not noun["sure"] or self.words[noun.start() - 1] not in "的个条":
            return None
        verb = self.sentence.at("verb", self.sentence.skip(noun.end(), self.end, text=self.words), self.words)
        return verb if verb and verb["sure"] and not verb["reschedule"] else None

    def _asks_for_a_reminder(self, verb: "Match[str] | None", behind: "Match[str] | None") -> bool:
        """ "Remind me to cancel the trial" is a job, whatever follows."""
        opens = behind is not None and bool(self.free)
        cue = next(
            (cue for cue in self.sentence.cues if cue.of_me or (opens and cue.start <= self.start)), None
        )
        if cue is None or any(found and found.start() <= cue.start for found in (verb, behind)):
            return False
        # 每天提醒我喝水那个取消掉
        about_it = self.sentence.find("demonstrative", cue.end, self.end, self.words)
        return not (about_it and (behind or self._new_timing()))

    def _leaving_out(self) -> Command | None:
        """Only an exception, and no schedule: "don't remind me tomorrow", 周末不用叫我."""
        phrase = next((each for each in self.phrases if each.facts[0].slot == "except"), None)
        if phrase is None or (phrase.start > self.opening and not phrase.chinese):
            return None
        if any(each.slots & _SCHEDULING for each in self.free) or self._find("query_word"):
            return None
        said: Slots = slots_of(phrase.facts[0].value)
        if said & {"repeat", "habit", "kind", "window", "weekend"} and said.isdisjoint({"which", "period"}):
            return self._command("reschedule", timing=phrase)
        return self._command("skip")

    def _new_timing(self) -> "tuple[Phrase, Match[str]] | None":
        """The phrase after "to" or 改到, and that word."""
        for phrase in reversed(self.phrases):
            opening = phrase.start + (self.sentence.text[phrase.start] in "到至在")
            if found := self.sentence.before("new_timing_behind", opening):
                return phrase, found
        return None

    def _moving(self, verb: "Match[str] | None") -> Command | None:
        sentence, timing = self.sentence, self._new_timing()
        moves = verb is not None and verb["reschedule"] is not None
        if timing and not timing[1][0].isascii() and (moves or not timing[1]["bare"]):
            # 明天9点把会议改到周五 is a job: its own time comes before 把.
            own_time = [each for each in self.leading if each.slots & TIMING and each is not timing[0]]
            is_job = (
                self.leading
                and sentence.part_end(self.leading[0].end) < timing[1].start()
                and not self._find("job_noun")
            ) or any(
                each.start < sentence.text.find("把")
                or not (each.slots & REPEATING or self._find("job_noun"))
                for each in own_time
            )
            command = self._command("reschedule", timing[1], timing[0])
            return (
                None
                if is_job
                else command._replace(words=blanked(command.words, [verb.span()] if verb else []))
            )
        last = self.phrases[-1] if self.phrases else None
        shifts = last is not None and "lead" in last.slots and last.slots.isdisjoint(ANCHORS)
        if last and last.chinese:
            # 日报推迟半小时
            closes = not sentence.has_task(last.end, self.end) and not sentence.cues_in(
                last.start - 3, self.end
            )
            if shifts and closes and not self.leading and sentence.has_task(0, last.start):
                return self._command("reschedule", timing=last)
        noun = self._find("job_noun")
        if not (moves or (noun and noun["sure"] and "instead" in self.words)) or self.leading:
            return None
        says_from = (
            last is not None
            and sentence.text.startswith("from", last.start)
            and last.slots.isdisjoint({"interval", "except", "daily"})
        )
        if last and says_from and not timing and (ends := _from_and_to(last)):
            command = self._command("reschedule", verb, last)
            return command._replace(facts=command.facts + ends[0], timing=ends[1])
        if timing or shifts:
            return self._command("reschedule", verb, timing[0] if timing else last)
        if last and len(self.phrases) > 1 and sentence.before("old_timing_behind", last.start):
            return self._command("reschedule", verb, self.phrases[-2])
        if (verb and verb["sure"]) or (noun and noun["sure"]) or "instead" in self.words:
            return self._command(
                "reschedule",
                verb,
                last if last and last.hold is not Hold.BOUND and not sentence.lengths else None,
            )
        by_a_length = sentence.lengths and not self.free and self._find("shift")
        return self._command("reschedule", verb) if by_a_length or (noun and not self.free) else None

    def _acting(self, verb: "Match[str]", *, closes: bool) -> Command | None:
        command = self._command(self._nuanced(verb), verb)
        noun = self._find("job_noun", command.words)
        of_a_job = bool((noun and noun["sure"]) or (closes and self._find("pointing")))
        if command.intent == "run":
            now = self._find("at_once", self.sentence.said) and not verb["loose"]
            named = (
                now or (noun and not (verb["loose"] and of_a_job)) or verb["sure"] or self.names_job(command)
            )
            return command if named and not self.free else None
        scheduled = any(phrase.slots & _SCHEDULING for phrase in self.leading)
        if verb["whole"] and not (scheduled and verb[0].isascii()):
            return command
        if scheduled and not (of_a_job and closes):
            return None
        described = noun and all(phrase.subordinate for phrase in self.free)
        if of_a_job or described or command.intent == "skip":
            return command
        if not self.free:
            return (
                command
                if noun or verb["sure"] or self._names_nothing(command) or self.names_job(command)
                else None
            )
        event = command.intent == "cancel" and self._find("event_noun")
        untimed = (
            verb["sure"]
            and command.intent != "cancel"
            and not any(each.slots & _SCHEDULING for each in self.free)
        )
        if not (noun or event or untimed or self.names_job(command)):
            return None
        question = Text(
            "Is this about a job that you have, or a new one?", "这是要操作已有的任务，还是新建一个？"
        )
        choices = [
            (Text("a job that I have", "操作已有的任务"), command),
            (Text("a new job", "新建任务"), None),
        ]
        return self.context.choose("command_or_job", question, choices, None)

    def _names_nothing(self, command: Command) -> bool:
        """ "Stop everything", "delete it"."""
        return self.sentence.skip(0, self.end, ("filler", "generic"), command.words) == self.end

    def _nuanced(self, verb: "Match[str]") -> Intent:
        """To stop something for a while is to pause it, and for one day to skip it."""
        intent, said = _intent_of(verb), self.sentence.said
        if intent != "cancel":
            return intent
        slots = slots_of(fact for phrase in self.phrases for fact in phrase.facts)
        if slots & (BOUNDS - {"except"}) or (verb[0].isascii() and self._find("for_a_time", said)):
            return "pause"
        one_day = (
            verb["whole"]
            and verb.groupdict().get("lasting") is None
            and slots & _ONE_DAY
            and slots.isdisjoint(REPEATING)
        )
        return (
            "skip"
            if (one_day or self._find("this_once", said)) and not self._find("for_good", said)
            else intent
        )

    def _asking(self) -> Command | None:
        sentence = self.sentence
        # "Show me my tasks every morning" and "give me a reminder at 9" are jobs.
        if any(each.slots & REPEATING or (each.leads and each.slots & _SCHEDULING) for each in self.free):
            return None
        readings = [sentence.at("query", self.start, text) for text in (sentence.text, self.words)]
        found = max(filter(None, readings), key=lambda each: bool(each["sure"]), default=None)
        if not found:
            return None
        creates = any(
            cue.of_me or (cue.start <= self.start and found[0].isascii()) for cue in sentence.cues[:1]
        )
        timed = any(each.slots & TIMING or "delay" in each.slots for each in self.phrases if each.cued)
        if creates and (timed or not (found["sure"] or self._find("query_word"))):
            return None
        command, noun = self._command(_intent_of(found)), self._find("job_noun")
        if not (found["sure"] or noun or self.names_job(command)):
            return None
        if command.intent != "list":
            return command
        several = (
            found["sure"] or self._find("everything") or (noun and (noun["plural"] or not noun[0].isascii()))
        )
        if not several and (not noun or sentence.at("showing", self.start)):
            return command._replace(intent="show")
        return (
            command._replace(intent="next")
            if slots_of(command.facts) & {"offset", "period", "which"}
            else command
        )


def command_in(
    phrases: list[Phrase], sentence: Sentence, names_job: NamesJob, context: Context
) -> Command | None:
    if len(sentence.text) > _LONGEST_COMMAND:
        return None
    return _Recogniser(phrases, sentence, names_job, context).command()
