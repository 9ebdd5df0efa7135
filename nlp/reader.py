"""The parser's front door: an utterance in; jobs, a command, a question or a refusal out."""

from collections.abc import Callable
from functools import cache

from cronpro.core.errors import CronproError, Text
from cronpro.nlp.answers import answer, as_time
from cronpro.nlp.clauses import Fact
from cronpro.nlp.commands.command import Command
from cronpro.nlp.commands.intent import command_in
from cronpro.nlp.context import EXAMPLE, Context, Unsettled
from cronpro.nlp.jobs import proposals
from cronpro.nlp.normalise import language_of
from cronpro.nlp.reading import (
    LONGEST_UTTERANCE,
    Action,
    JobSource,
    KnownJob,
    Reading,
    Refusal,
    Understood,
    Utterance,
)
from cronpro.nlp.split.phrases import phrases_in
from cronpro.nlp.split.sentence import Sentence

__all__ = ["answer", "language_of", "read", "rescheduled"]


def _reading(utterance: Utterance, understand: Callable[[Sentence, Context], Understood]) -> Reading:
    language = language_of(utterance.text[:LONGEST_UTTERANCE])
    try:
        context = Context(utterance, language)
        if len(utterance.text) > LONGEST_UTTERANCE:
            context.refuse(
                "too_long",
                Text(
                    f"The text is over {LONGEST_UTTERANCE:,} characters.",
                    f"文字超过了 {LONGEST_UTTERANCE:,} 个字符。",
                ),
                None,
                Text(
                    "Put the details in a file, and name it in the task.",
                    "请把详细内容放进文件，在任务里写上文件名。",
                ),
            )
        return understand(Sentence(utterance.text), context)
    except Unsettled as unsettled:
        return unsettled.outcome
    except CronproError as error:
        return Refusal(
            language, error.code, error.message.in_(language), (error.hint or EXAMPLE).in_(language)
        )


def read(utterance: Utterance, jobs: JobSource | None = None) -> Reading:
    """`jobs` is called only for what may be a command. Without it, a command has just its intent."""
    stored = cache(jobs) if jobs else None

    def understand(sentence: Sentence, context: Context) -> Understood:
        def names_job(command: Command) -> bool:
            from cronpro.nlp.commands.targets import Finder

            finder = stored and Finder(command, stored(), sentence, context)
            return bool(finder and finder.by_words() and finder.is_sure)

        phrases = phrases_in(sentence)
        command = command_in(phrases, sentence, names_job, context)
        if command is None:
            return Understood(context.language, "create", proposals(phrases, sentence, context))
        if stored is None:
            return Understood(context.language, command.intent)
        from cronpro.nlp.commands.actions import understood

        return understood(command, stored(), sentence, context)

    return _reading(utterance, understand)


def rescheduled(utterance: Utterance, job: KnownJob) -> Reading:
    """Reads words that are only a new timing for `job`."""
    from cronpro.nlp.commands.retiming import retimed

    utterance = utterance._replace(text=as_time(utterance.text))

    def understand(sentence: Sentence, context: Context) -> Understood:
        end = len(sentence.text)
        facts: list[Fact] = [fact for phrase in phrases_in(sentence) for fact in phrase.facts]
        stray = sentence.skip(0, end, ("filler", "connective", "idle", "verb", "new_timing"))
        if stray < end or not facts:
            words = context.words((stray if facts else 0, end))
            context.refuse(
                "unused_words",
                Text(f'"{words}" is not a time or a schedule.', f"“{words}”不是时间安排。"),
                (stray if facts else 0, end),
                Text(
                    'Give only the new timing, such as "7pm" or "Fridays at 3pm".',
                    "请只说新的时间，例如“晚上7点”或“每周五下午3点”。",
                ),
            )
        if facts[0].slot == "until" and sentence.before("new_timing_behind", facts[0].start + 1):
            facts[:1] = facts[0].value
        schedule = retimed(job.schedule, facts, [], context)
        return Understood(
            context.language,
            "reschedule",
            actions=(Action(job.name, schedule, assumptions=tuple(context.assumptions)),),
        )

    return _reading(utterance, understand)
