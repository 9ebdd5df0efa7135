"""Shows how a text was read, stage by stage: its words, its frames, and what became of each clause."""

from typing_extensions import TypedDict

from cronpro.nlp import reader
from cronpro.nlp.frames.matching import segments_of
from cronpro.nlp.pasted import scanned_around_material
from cronpro.nlp.reading import LONGEST_UTTERANCE, Utterance
from cronpro.nlp.verdicts import Verdict

# Nearly every word has some of these, so they would only hide the rest.
_COMMON_CLASSES = frozenset({"TOKEN", "WORD", "LETTERS", "JOINED", "SPACED", "CLAUSE", "INTRODUCED"})


class ExplainedWord(TypedDict):
    text: str
    classes: list[str]


class ExplainedClause(TypedDict):
    text: str
    rule: str
    values: list[str]
    verdict: str


class ExplainedFrame(TypedDict):
    text: str
    rule: str
    task: str


class Explanation(TypedDict):
    words: list[ExplainedWord]
    clauses: list[ExplainedClause]
    frames: list[ExplainedFrame]


def explained(utterance: Utterance) -> Explanation:
    if len(utterance.text) > LONGEST_UTTERANCE:
        return Explanation(words=[], clauses=[], frames=[])
    scanned = scanned_around_material(utterance.text)
    text, verdicts = scanned.original, reader.verdicts(utterance, scanned)
    words = [
        ExplainedWord(
            text=text[word.start : word.end],
            classes=sorted(filter(str.isidentifier, word.matches.keys() - _COMMON_CLASSES)),
        )
        for word in scanned.words[:-1]
    ]
    clauses = [
        ExplainedClause(
            text=text[slice(*found.extent)],
            rule=found.rule,
            values=[_brief(clause.value) for clause in found.clauses],
            verdict=verdicts.get(found.start, Verdict.UNDECIDED).value.in_(scanned.language),
        )
        for found in scanned.found.values()
    ]
    frames = [
        ExplainedFrame(
            text=text[slice(*segment.extent)],
            rule=segment.frame,
            task=" ".join(text[start:end] for start, end in segment.task),
        )
        for segment in segments_of(scanned)
    ]
    return Explanation(words=words, clauses=clauses, frames=frames)


def _brief(value: object) -> str:
    """A value as Python would print it, less the fields that are at their default."""
    if names := getattr(value, "_fields", None):
        defaults = dict.fromkeys(names) | getattr(value, "_field_defaults", {})
    elif isinstance(value, tuple) and value:
        return f"[{', '.join(map(_brief, value))}]"
    else:
        return type(value).__name__ if value == () else repr(value)
    said = {name: getattr(value, name) for name in defaults if name != "extent"}
    parts = (f"{name}={_brief(each)}" for name, each in said.items() if each != defaults[name])
    return f"{type(value).__name__}({', '.join(parts)})"
