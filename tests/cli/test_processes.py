"""Real processes: at a terminal, through pipes, side by side, and idle."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from cronpro.core.store import files
from harness import PROGRAM, at_terminal, process, python

INBOX, REPORT = "每两小时检查收件箱", "every Monday 10am send the report"
LOAD_EACH_COMMAND = """
import importlib, sys
from cronpro.cli.table import COMMANDS
for command in COMMANDS:
    for name in [name for name in sys.modules if name.startswith("cronpro.")]:
        del sys.modules[name]
    importlib.import_module("cronpro.cli.table").load(command)
"""


@pytest.fixture(autouse=True)
def machine_zone(monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Shanghai")


def piped(*arguments, exits=0, stdin=""):
    result = process(*arguments, "--json", stdin=stdin)
    assert (result.returncode, result.stderr) == (exits, ""), result.stdout
    return json.loads(result.stdout)


def test_each_command_loads_by_itself():
    """A fork has every module loaded, which would hide a circle of imports."""
    result = python(LOAD_EACH_COMMAND)
    assert (result.returncode, result.stderr) == (0, "")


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


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_long_wait_shows_progress_at_a_terminal_and_leaves_no_trace(store, monkeypatch):
    import pexpect

    monkeypatch.setenv("TERM", "xterm")
    with files.locked(str(store)):
        child = pexpect.spawn(PROGRAM, ["timezone", "UTC"], encoding="utf-8", timeout=60)
        child.expect_exact("Waiting for another cronpro")
    child.expect(r"\r +\r(?!Waiting)[^\r]*UTC")
    child.expect(pexpect.EOF)
    child.close()
    assert child.exitstatus == 0


def test_a_long_list_is_one_json_object(tmp_path):
    (tmp_path / "crontab").write_text("".join(f"0 9 * * * echo 第{number}\n" for number in range(401)))
    piped("import", str(tmp_path / "crontab"), "--yes", "--timezone", "UTC")
    assert [job["task"] for job in piped("list")["jobs"]] == [f"echo 第{number}" for number in range(401)]


def test_exit_handlers_run_and_what_they_print_arrives():
    late = "import atexit; from cronpro.cli.main import main; code = main(); atexit.register(print, 'bye')"
    result = python(f"{late}; raise SystemExit(code)", "show", "nothing", "--json")
    assert (result.returncode, result.stdout.splitlines()[-1]) == (1, "bye")
