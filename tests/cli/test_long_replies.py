"""A reply with more jobs than are worked out at once is whole, and in order, through every front end."""

import pytest

import cronpro as package
from cronpro.core.operations.replies.lazy import BATCH, LazyList

COUNT = 2 * BATCH + 1
TASKS = [f"echo 第{number}行" for number in range(COUNT)]


@pytest.fixture
def crontab(tmp_path):
    lines = [f"{number % 60} {9 + number // 60} * * * {task}\n" for number, task in enumerate(TASKS)]
    (path := tmp_path / "crontab").write_text("".join([*lines, lines[0]]), "utf-8")
    return str(path)


def shown(text):
    return [f"echo {line.rpartition('echo ')[2]}" for line in text.splitlines() if line.endswith("行")]


def test_an_import_shows_and_counts_each_line_once(cronpro, crontab):
    preview = cronpro("import", crontab, exits=3)
    assert [(job["line"], job["task"]) for job in preview["jobs"]] == list(enumerate(TASKS, 1))
    assert [item["line"] for item in preview["left_out"]] == [COUNT + 1]
    text = cronpro.text("import --yes", crontab)
    assert shown(text) == [*TASKS, TASKS[0]]
    assert f"Imported {COUNT} jobs ({COUNT} shell commands), leaving out 1." in text


def test_a_list_has_every_job_by_its_next_run(cronpro, crontab):
    cronpro("import --yes", crontab)
    assert shown(cronpro.text("list")) == TASKS
    assert [job["task"] for job in cronpro("list")["jobs"]] == TASKS
    assert [job.task for job in package.Scheduler().jobs()] == TASKS
    assert [job.task for job in package.Scheduler().say("list my jobs").jobs] == TASKS


def test_interrupting_a_list_loses_no_notice(cronpro, monkeypatch):
    cronpro.add("sync", "--every 1h --max-retries 0")
    cronpro("run sync")
    package.Scheduler().fail(cronpro.claim_one()["id"], "no network")

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(LazyList, "__getitem__", interrupt)
    assert "no network" in cronpro.text("list", exits=130)
