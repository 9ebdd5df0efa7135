"""`run --wait` and `stop`, beside live and dead runners."""

import json
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from threading import Event

import pytest

import sizes
from cronpro.core.jobs.options import Options
from cronpro.core.lifecycle import claims
from cronpro.core.operations.history import list_runs
from cronpro.core.runner import commands
from cronpro.core.runner.stopping import stop_run
from cronpro.core.store import liveness, logs
from harness import PROGRAM, codes, eventually, process, real

HELD = "touch began; until [ -e go ]; do sleep 0.02; done; touch ended"


@pytest.fixture
def add(scheduler):
    return lambda command, **options: scheduler.add(Options(name="job", every="1d", exec=command, **options))


@pytest.fixture
def endings(scheduler):
    return lambda: [(run["status"], run["reason"]) for run in list_runs(scheduler, "job", None)["runs"]]


def test_wait_runs_that_job_alone_once_and_exits_with_its_status(add, due, scheduler, endings, home):
    add("echo out; exit 7")
    due("other", exec="touch other")
    next_at = scheduler.job("job").next_at
    result = process("run", "job", "--wait")
    assert (result.returncode, result.stdout) == (7, "out\n")
    assert "exit status 7" in result.stderr
    assert (endings(), scheduler.job("job").run) == ([("failed", None)], None)
    assert scheduler.job("job").next_at == next_at
    assert not (home / "other").exists()


def test_wait_passes_on_more_than_a_log_keeps_to_a_reader_that_starts_late(add, scheduler):
    add("yes abcdefg | head -c 12000000")
    with subprocess.Popen([PROGRAM, "run", "job", "--wait"], stdout=subprocess.PIPE) as waiting:
        eventually(lambda: any(Path(scheduler.folder).rglob("*.2.log")))
        assert waiting.stdout.read().count(b"abcdefg\n") == 1_500_000
        assert waiting.wait() == 0


@pytest.mark.parametrize(("gate", "status", "printed"), [(0, 0, "ran\n"), (1, 0, ""), (5, 5, "")])
def test_wait_asks_the_gate_and_goes_on_if_it_passes(add, scheduler, gate, status, printed):
    add("echo ran", only_if=f"echo asked; exit {gate}")
    result = process("run", "job", "--wait")
    assert (result.returncode, result.stdout, scheduler.job("job").run) == (status, printed, None)
    assert ("gate said no" in result.stderr) == (gate == 1)
    assert len(logs.kept(scheduler.folder, scheduler.job("job").id)) == bool(printed)


def test_stop_during_the_gate_starts_no_command(due, serve, home):
    due("job", exec="touch ran", only_if=HELD)
    serve()
    eventually((home / "began").exists)
    reply = real("stop job")
    assert (reply["run"]["status"], reply["run"]["reason"]) == ("skipped", "stopped")
    assert reply["job"]["open_run"] is None and not (home / "ran").exists()


def test_waits_beside_a_live_runner_neither_double_nor_overlap(add, serve, scheduler, endings, home):
    add("mkdir busy && echo ran >> count && sleep 0.05 && rmdir busy")
    runner, count = serve(), 30 if sizes.full else 4
    eventually(lambda: liveness.live_runners(scheduler.folder))
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: real("run job --wait"), range(count)))
    runner.terminate()
    runner.wait()
    assert len({reply["run"]["id"] for reply in replies}) == count
    assert (home / "count").read_text() == "ran\n" * count
    assert (endings(), scheduler.job("job").run) == ([("success", None)] * count, None)


def test_wait_starts_after_the_run_that_a_runner_has(due, serve, endings, home):
    due("job", exec=HELD)
    serve()
    eventually((home / "began").exists)
    with subprocess.Popen([PROGRAM, "run", "job", "--wait"], stderr=subprocess.PIPE, text=True) as waiting:
        try:
            assert "job is running" in waiting.stderr.readline()
        finally:
            (home / "go").touch()
        assert waiting.wait() == 0
    assert endings() == [("success", None)] * 2


def test_ctrl_c_stops_the_run_that_is_waited_for(add, endings, home):
    add(HELD)
    with subprocess.Popen([PROGRAM, "run", "job", "--wait", "--json"], stdout=subprocess.PIPE) as waiting:
        eventually((home / "began").exists)
        waiting.send_signal(signal.SIGINT)
        assert (json.load(waiting.stdout)["code"], waiting.wait()) == ("stopped", 1)
    assert endings() == [("unknown", "stopped")]


def test_wait_refuses_what_it_cannot_run(cronpro, scheduler):
    cronpro.add("tea", "--every 1d --kind remind")
    assert cronpro("run tea --wait", exits=1)["code"] == "cannot_wait"
    assert scheduler.job("tea").run is None


@pytest.mark.parametrize("runner_is_killed", [False, True])
def test_stop_ends_the_command_with_no_retry_or_alarm(due, serve, scheduler, endings, home, runner_is_killed):
    due("job", exec=f"trap 'exit 0' TERM; {HELD}", repeat_unknown=True)
    runner = serve()
    eventually((home / "began").exists)
    real("run job")
    if runner_is_killed:
        runner.kill()
        runner.wait()
    reply = real("stop job")
    assert (reply["run"]["status"], reply["run"]["reason"], reply["run"]["error"]) == (
        "unknown",
        "stopped",
        None,
    )
    job, trace = reply["job"], liveness.trace(scheduler.folder, scheduler.job("job").id)
    assert (job["state"], job["open_run"], job["consecutive_failures"], codes(reply)) == (
        "active",
        None,
        0,
        [],
    )
    assert not (trace and trace.is_live) and not (home / "ended").exists()
    assert endings() == [("unknown", "stopped")]
    assert "unknown" not in [
        problem["code"] for problem in json.loads(process("status", "--json").stdout)["problems"]
    ]


@pytest.mark.parametrize(("command", "ending"), [(HELD, ("unknown", "stopped")), (None, ("success", None))])
def test_stop_between_a_lease_and_its_command_or_its_report(due, scheduler, command, ending):
    """This test is the runner, and holds back the one or the other until `stop` has been asked for."""
    due("job", exec=command or "true")
    lock = liveness.RunnerLock(scheduler.folder)
    with scheduler.transaction() as ledger:
        lock.acquire()
        job = claims.lease(ledger, ledger.find("job").id, lock.name)
    attempt = partial(commands.run, scheduler.folder, job, job.exec, None, "en", Event(), None)
    finished = None if command else attempt()
    with ThreadPoolExecutor() as pool:
        stopping = pool.submit(real, "stop job")
        eventually(lambda: scheduler.job("job").run.stopped)
        scheduler.report(job.run.claim_id, finished or attempt())
    lock.release()
    assert (stopping.result()["run"]["status"], stopping.result()["run"]["reason"]) == ending


def test_stop_drops_a_retry_and_refuses_what_it_cannot_reach(cronpro, due, scheduler, endings):
    due("job")
    claim = cronpro.claim_one()
    assert cronpro("stop job", exits=1)["code"] == "cannot_stop"
    cronpro(f"fail {claim['id']}")
    assert stop_run(scheduler, "job")["job"]["open_run"] is None
    assert endings() == [("failed", "stopped")]
    assert cronpro("stop job", exits=1)["code"] == "not_running"


def test_a_one_off_whose_retry_is_stopped_is_paused_as_failed(cronpro):
    cronpro.add("once", "--at 1m")
    cronpro.wait(60)
    cronpro(f"fail {cronpro.claim_one()['id']}")
    job = cronpro("stop once")["job"]
    assert (job["state"], job["pause_reason"]) == ("paused", "failed")
