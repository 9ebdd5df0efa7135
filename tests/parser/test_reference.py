"""The examples in docs/phrases.md."""

import re

import pytest
from reading_help import assert_fires, jobs_of, spoken

from cronpro.nlp.reader import read
from harness import ROOT


def examples(column):
    """(words, expected) from each table whose last column has this heading."""
    found, wanted = [], False
    for line in (ROOT / "docs" / "phrases.md").read_text("utf-8").splitlines():
        *said, expected = re.split(r" ?\| ?", line.strip("|").strip())
        if said[:1] == ["Say"]:
            wanted = expected == column
        elif wanted and line.startswith("| `"):
            found += [(words.strip("`"), expected.strip("`")) for words in said]
    assert found
    return found


@pytest.mark.parametrize(("words", "fires"), examples("Fires"))
def test_fires(words, fires):
    (job,) = jobs_of(spoken(words))
    assert_fires(job, spoken(words).now, fires)


@pytest.mark.parametrize(("words", "tasks"), examples("Task"))
def test_tasks(words, tasks):
    assert [job.task for job in jobs_of(spoken(words))] == tasks.split(" / ")


@pytest.mark.parametrize(("words", "code"), examples("Code"))
def test_questions(words, code):
    asked = read(spoken(words))
    assert (asked.code, bool(asked.question)) == (code, True)


@pytest.mark.parametrize(("words", "intent"), examples("Intent"))
def test_commands(words, intent):
    assert read(spoken(words)).intent == intent
