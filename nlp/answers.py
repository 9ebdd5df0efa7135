"""Puts the answer to a question into the utterance, which is then read again."""

import re

from cronpro.core.errors import CronproError, Text
from cronpro.nlp.clauses import BOUNDS, NAMED_DAY, PERIOD, TIME, Slots
from cronpro.nlp.normalise import normalised
from cronpro.nlp.reading import Question, Utterance
from cronpro.nlp.scan import clauses_in


def answer(utterance: Utterance, question: Question, reply: int | str) -> Utterance:
    """A number picks a choice, from 1. Words pick the one choice that has them, or are worked in."""
    if isinstance(reply, str):
        words = normalised(reply).strip(" .。!")
        labels = list(enumerate(map(normalised, question.choices), 1))
        within = rf"(?<![a-z\d]){re.escape(words)}(?![a-z\d])"
        picks = [n for n, label in labels if words == label] or [
            n for n, label in labels if words and not words.isdigit() and re.search(within, label)
        ]
        if len(picks) != 1:
            return utterance._replace(text=_with_reply(utterance.text, question, reply.strip()))
        reply = picks[0]
    if not question.choices:
        raise CronproError(
            "bad_pick",
            Text("This question has no choices: answer in words.", "这个问题没有选项，请直接回答。"),
        )
    if not 1 <= reply <= (count := len(question.choices)):
        raise CronproError(
            "bad_pick", Text(f"Pick a number from 1 to {count}.", f"请选 1 到 {count} 之间的编号。")
        )
    return utterance._replace(picks=(*utterance.picks, reply))


def as_time(reply: str) -> str:
    """Where a time is wanted, "5" is "at 5"."""
    return f"at {reply}" if re.fullmatch(r"\d\d?(?:[.: ]?\d\d)?", reply.strip()) else reply


def _slots(words: str) -> Slots:
    return frozenset().union(*(clause.slots for clause in clauses_in(normalised(words))))


def _with_reply(text: str, question: Question, reply: str) -> str:
    if question.code == "which_job":
        return f"{text} {reply}"
    chinese = question.language == "zh"
    start, end = question.span or (0, 0)
    words, said = text[start:end], _slots(as_time(reply))
    lead_in = re.match(r"(?i)(?:until|till|except|every|in) |直到|除了|每隔?|过", words)
    if (
        lead_in
        and said.isdisjoint(BOUNDS | {"interval", "every", "delay"})
        and said & ({"amount"} | NAMED_DAY | PERIOD)
    ):
        # "Until the sprint ends": "Friday". "Every few hours": "3 hours".
        reply = (
            reply if "amount" not in said and lead_in[0].lower() in ("every ", "in ") else lead_in[0] + reply
        )
    elif (
        said & NAMED_DAY
        and _slots(words) <= PERIOD
        and said.isdisjoint(PERIOD | {"offset", "which"})
        and words
    ):
        # "Next week": "Tuesday".
        reply = f"{words}的{reply}" if chinese else f"{words} {reply}"
    elif not words or (
        question.code == "unused_words" and said <= TIME | {"parts"} and not lead_in and not _slots(words)
    ):
        # What was missing is added, and "after lunch" stays in the task.
        return f"{text.rstrip(' .。!！?？')}{'，' if chinese else ', '}{as_time(reply)}"
    return f"{text[:start]}{reply}{text[end:]}"
