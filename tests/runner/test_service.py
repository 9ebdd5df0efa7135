"""`service`, against stand-ins for the service managers."""

import os
import plistlib
import re
import shlex
import shutil
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import eventually, process, real

ANALYZE = shutil.which("systemd-analyze")
AWKWARD = "a b\"c'd%h%PATH%$HOME${X}\\n<&>\nExecStartPre=x\t中"


@pytest.fixture(autouse=True)
def kept(stand_in, home, monkeypatch):
    variables = {
        "PATH": f"{os.environ['PATH']}:/{AWKWARD}",
        "CRONPRO_HOME": str(home / AWKWARD),
        "LANG": "C.UTF-8",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return variables


def words(calls):
    return [call["words"] for call in calls()]


def test_systemd_install_and_uninstall(stand_in, home):
    calls = stand_in("systemctl")
    shown = process("service", "install", "--manager", "systemd", "--print").stdout
    assert (calls(), (home / ".config").exists()) == ([], False)
    reply = real("service install --manager systemd")
    unit = home / ".config" / "systemd" / "user" / reply["service"]
    assert unit.read_text() == shown
    assert words(calls) == [
        ["--user", "daemon-reload"],
        ["--user", "enable", unit.name],
        ["--user", "restart", unit.name],
    ]
    assert [real("service uninstall --manager systemd")["changed"] for _ in range(2)] == [True, False]
    assert (words(calls)[3:], unit.exists()) == ([["--user", "disable", "--now", unit.name]], False)


@pytest.mark.skipif(not ANALYZE, reason="needs systemd-analyze")
def test_systemd_itself_reads_the_variables_back(kept, home):
    unit = home / "cronpro.service"
    unit.write_text(real("service install --manager systemd --print")["content"])

    def verify(**more):
        environment = {"HOME": str(home), "XDG_RUNTIME_DIR": str(home)} | more
        return subprocess.run(
            [ANALYZE, "--user", "verify", unit], env=environment, capture_output=True, text=True
        )

    result = verify()
    assert (result.returncode, "cronpro" in result.stderr) == (0, False), result.stderr
    dump = verify(SYSTEMD_LOG_LEVEL="debug").stdout
    for name, value in kept.items():
        assert f"Environment: {name}={value}\n" in dump


def test_each_store_has_its_own_service(monkeypatch):
    other = real("service install --manager systemd --print")["service"]
    monkeypatch.delenv("CRONPRO_HOME")
    assert other != real("service install --manager systemd --print")["service"] == "cronpro.service"


def serves(command, environment, home):
    """Runs the command as the manager would, and gives the variables that a job then sees."""
    real("add job --every 1d --timezone UTC --exec", 'printf "%s|%s" "$PATH" "$CRONPRO_HOME"')
    real("config desktop off")
    real("run job")
    with subprocess.Popen(command, env=environment | {"HOME": str(home)}) as runner:
        try:
            return eventually(lambda: real("history")["runs"])[0]["output"].split("|")
        finally:
            runner.send_signal(signal.SIGTERM)


def test_the_launchd_agent_serves_the_same_store(stand_in, kept, home):
    calls = stand_in("launchctl")
    path = real("service install --manager launchd")["path"]
    agent = plistlib.loads(Path(path).read_bytes())
    assert (Path(path).parent, agent["EnvironmentVariables"]) == (home / "Library" / "LaunchAgents", kept)
    assert serves(agent["ProgramArguments"], kept, home) == [kept["PATH"], kept["CRONPRO_HOME"]]
    real("service uninstall --manager launchd")
    assert words(calls) == [["unload", path], ["load", "-w", path], ["unload", path]]


def test_the_windows_task_carries_its_own_variables(stand_in, kept, home):
    calls = stand_in("schtasks")
    task = ElementTree.parse(real("service install --manager schtasks")["path"])
    line = " ".join(task.find(f".//{{*}}{part}").text for part in ("Command", "Arguments"))
    assert not re.search("[%$\n]", line)
    # By Windows' rules, a backslash escapes only before a quote.
    command = shlex.split(re.sub(r'\\(?!\\*")', r"\\\\", line))
    assert serves(command, {}, home) == [kept["PATH"], kept["CRONPRO_HOME"]]
    real("service uninstall --manager schtasks")
    assert [call[0] for call in words(calls)] == ["/End", "/Create", "/Run", "/End", "/Delete"]


@pytest.mark.parametrize("cause", ["Failed to connect to bus", "No such file"])
def test_a_manager_that_refuses_or_is_missing_is_named_and_nothing_is_left(stand_in, home, cause):
    if "bus" in cause:
        stand_in("systemctl", status=cause)
    assert cause in real("service install --manager systemd", exits=1)["message"]
    assert list(home.rglob("*.service")) == []


def test_a_control_character_is_refused(monkeypatch):
    monkeypatch.setenv("PATH", os.environ["PATH"] + "\r")
    assert "PATH holds '\\r'" in real("service install --print", exits=1)["message"]
