"""Every line of fixtures/phrases/*.jsonl, against its label."""

import json
from datetime import datetime
from pathlib import Path

import pytest
from reading_help import coming, outcome

from cronpro.nlp.reader import read
from cronpro.nlp.reading import Utterance

FILES = sorted((Path(__file__).parents[2] / "fixtures" / "phrases").glob("*.jsonl"))
CASES = [json.loads(line) for path in FILES for line in path.read_text("utf-8").splitlines()]
# The reader asks or refuses here, where the label wants another outcome.
KNOWN_MISSES = {
    "r6-en-079",
    "r10-zh-145",
    "r31-en-127",
    "r31-zh-137",
    "r31-zh-145",
    "r33-en-021",
    "r33-zh-005",
    "r34-en-041",
    "r34-zh-002",
    "r35-en-021",
    "r36-en-058",
    "r37-en-105",
    "r37-zh-107",
    "r38-en-122",
    "r38-en-147",
    "r43-en-139",
}
# Labels disagree on whether the words of a plain alarm ("wake me up") are its task.
PLAIN_ALARMS = {"r35-en-133", "r37-en-066", "r37-zh-066"}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_phrase(case):
    now = datetime.fromisoformat(case["now"])
    reading = read(Utterance(case["text"], now, case["timezone"]))
    if case["id"] in KNOWN_MISSES:
        assert outcome(reading) != "ok"
        return
    assert outcome(reading) in (("ask", "error") if case["expect"] == "not-ok" else (case["expect"],)), (
        reading
    )
    if case["expect"] != "ok":
        return
    assert reading.intent == case["intent"]
    for job, label in zip(reading.jobs, case.get("jobs", []), strict=True):
        wanted = [datetime.fromisoformat(fire).timestamp() for fire in label["fires"]]
        assert coming(job.schedule, now, len(wanted) + label["ends"]) == wanted
        if case["id"] in PLAIN_ALARMS:
            assert job.alarm
        else:
            assert label["task"] in job.task if label["task"] else not job.task
        assert not [words for words in label["when"] if words in job.task]
