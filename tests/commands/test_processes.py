"""Real processes: at a terminal, through pipes, side by side, and idle."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import PROGRAM, process, python

INBOX, REPORT = "每两小时检查收件箱", "every Monday 10am send the report"


@pytest.fixture(autouse=True)
def machine_zone(monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Shanghai")


def piped(*arguments, exits=0, stdin=""):
    result = process(*arguments, "--json", stdin=stdin)
    assert (result.returncode, result.stderr) == (exits, ""), result.stdout
    return json.loads(result.stdout)


def at_terminal(arguments, *turns):
    """Waits for each prompt and types its answer. Gives the exit code and all that was shown."""
    import io

    import pexpect

    child = pexpect.spawn(PROGRAM, arguments, encoding="utf-8", timeout=60, dimensions=(40, 100))
    child.logfile_read = shown = io.StringIO()
    for prompt, typed in turns:
        child.expect_exact(prompt)
        child.sendline(typed)
    child.expect(pexpect.EOF)
    child.close()
    return child.exitstatus, shown.getvalue()


def test_the_main_job_through_pipes():
    asked = piped("say", "-", stdin=INBOX, exits=3)
    assert "Asia/Shanghai" in asked["question"]
    piped("confirm", asked["draft"], "--pick", "1")
    piped("confirm", piped("say", REPORT, exits=3)["draft"])
    assert sum(fire["job"] == "检查收件箱" for fire in piped("next")["fires"]) == 12
    piped("run", "检查收件箱")
    run = next(run for run in piped("claim")["runs"] if run["job"] == "检查收件箱")
    assert piped("done", run["id"])["run"]["status"] == "success"
    assert "\x1b" not in process("list").stdout


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_main_job_at_a_terminal():
    code, shown = at_terminal(["say", INBOX], ("回车表示是", ""), ("[Y/n]", "y"))
    assert (code, piped("timezone")["timezone"]) == (0, "Asia/Shanghai")
    assert "已保存 检查收件箱" in shown
    assert at_terminal(["say", REPORT], ("[Y/n]", "n"))[0] == 1
    assert len(piped("list")["jobs"]) == 1
    code, shown = at_terminal(["say", REPORT], ("[Y/n]", ""))
    assert code == 0
    assert "every Monday at 10:00" in shown
    assert "Asia/Shanghai (UTC+8)" in shown
    assert "── now ──" in at_terminal(["next"])[1]
    piped("run", "检查收件箱")
    run = json.loads(at_terminal(["claim", "--json"])[1])["runs"][0]
    assert "succeeded" in at_terminal(["done", run["id"]])[1]


def test_processes_side_by_side_lose_nothing_and_share_no_attempt():
    def work(number):
        piped("add", "--name", f"j{number}", "--task", f"t{number}", "--every", "1d", "--timezone", "UTC")
        piped("run", f"j{number}")
        return [run["job"] for run in piped("claim")["runs"]]

    with ThreadPoolExecutor(6) as pool:
        claimed = [name for names in pool.map(work, range(6)) for name in names]
    assert sorted(claimed) == [f"j{number}" for number in range(6)]


@pytest.mark.parametrize("command", ["claim --json", "claim --limit 1", "next --due-only --json"])
def test_an_idle_heartbeat_loads_no_library_and_is_still_noted(command, store):
    piped("add", "--task", "poll", "--every", "1d", "--timezone", "UTC")
    code = "import sys; from cronpro.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    loaded = set(python(code, *command.split()).stdout.splitlines()[-1].split())
    assert "cronpro.cli.idle" in loaded
    assert not loaded & {
        "pydantic",
        "filelock",
        "parsimonious",
        "rich",
        "argparse",
        "json",
        "typing",
        "datetime",
    }
    assert piped("add", "--task", "other", "--every", "1d", "--timezone", "UTC")["notices"] == []
