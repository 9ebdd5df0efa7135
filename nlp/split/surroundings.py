"""What the words before a phrase, in its part of the sentence, make of it."""

from cronpro.nlp.clauses import ANCHORS, FROM_TODAY, MODIFIERS, REPEATING, TIME, values
from cronpro.nlp.split.phrase import Hold, Phrase
from cronpro.nlp.split.sentence import REACH, Sentence


def mark(phrases: list[Phrase], sentence: Sentence) -> None:
    since = 0
    content = None  # Where the words of a message begin.
    scheduled: frozenset[str] = frozenset()
    for phrase in phrases:
        start = sentence.part_start(max(since, phrase.start - 3 * REACH), phrase.start)
        phrase.subordinate = bool(sentence.find("subordinator", start, phrase.start))
        phrase.background = sentence.tells_of_event(*phrase.extent)
        phrase.embedded = bool(sentence.find("embedder", max(start, sentence.task_start + 1), phrase.start))
        if _is_recalled(phrase, sentence):
            phrase.recalled, phrase.hold = True, Hold.BOUND
        elif (content is not None and content < phrase.start) or (
            scheduled & ANCHORS and not phrase.follows_cue and _is_a_term(phrase, start, scheduled, sentence)
        ):
            phrase.is_settled, phrase.hold = True, Hold.BOUND
        if not (phrase.subordinate or phrase.hold is Hold.BOUND):
            since, scheduled = phrase.end, scheduled | phrase.slots
            if (
                content is None
                and scheduled & TIME
                and (found := sentence.find("content", since, since + REACH))
            ):
                content = found.end()


def _is_recalled(phrase: Phrase, sentence: Sentence) -> bool:
    """ "I parked at 10", 九点半停的车."""
    if phrase.follows_cue or phrase.slots & (REPEATING | MODIFIERS | FROM_TODAY - {"offset"}):
        return False
    if max(values(phrase.facts, "offset"), default=0) > 0:
        return False
    return bool(
        sentence.before("recalled_behind", phrase.start, sentence.rest)
        or sentence.at("recalled", phrase.end, sentence.rest)
    )


def _is_a_term(phrase: Phrase, start: int, scheduled: frozenset[str], sentence: Sentence) -> bool:
    """Whether it is in the task's condition or settings: "if it is down for 2 checks", "keep 4 weekly"."""
    lacking = "each" in phrase.slots or (phrase.slots & TIME and scheduled.isdisjoint(TIME | {"interval"}))
    if lacking or "except" in phrase.slots:
        return False
    if sentence.find("setting", start, phrase.start):
        return True
    counts = phrase.slots & {"count", "kind", "business"}
    if counts and sentence.find("supposing", start, phrase.start):
        return not sentence.find("declining", phrase.end, sentence.part_end(phrase.end))
    retries = phrase.slots & {"count", "interval"}
    return bool(
        retries
        and sentence.find("retrying", max(phrase.start - REACH // 2, 0), sentence.part_end(phrase.end))
        and scheduled & REPEATING
    )
