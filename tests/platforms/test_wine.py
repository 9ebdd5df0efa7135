"""CPython for Windows under Wine: installed as the README says, from a checkout without symbolic links."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import pytest

import checkout
from harness import OUTER_ENVIRONMENT, eventually

WORDS = "检查收件箱 café"


def prepare(*command, **options):
    result = subprocess.run(command, input=b"", capture_output=True, **{"env": OUTER_ENVIRONMENT} | options)
    assert result.returncode == 0, (result.stdout + result.stderr).decode(errors="replace")


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


def fetch_python(folder):
    create = ["micromamba", "create", "--yes", "--platform=win-64", "--channel=conda-forge"]
    prepare(*create, "--prefix", folder, "python=3.11")
    # Linux's place for pip, which Windows could not tell from Lib.
    shutil.rmtree(folder / "lib", ignore_errors=True)
    # Wine 8 lacks this library, from which pydantic takes one function.
    (folder / "prng.def").write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    prepare(
        "ld", "-m", "i386pep", "--shared", "-e", "0", "-o", "bcryptprimitives.dll", "prng.def", cwd=folder
    )


def fetch_wheels(folder, clone):
    """So that nothing under Wine needs the network. lunar_python is published as source only."""
    pip = [sys.executable, "-m", "pip"]
    prepare(*pip, "wheel", "--no-deps", "--wheel-dir", folder, clone, "lunar_python")
    wanted = ["--platform=win_amd64", "--python-version=3.11", "--only-binary=:all:", "--find-links", folder]
    (own,) = folder.glob("cronpro-*.whl")
    prepare(*pip, "download", *wanted, "--dest", folder, own, "hatchling")
    own.unlink()


@pytest.fixture(scope="module")
def machine(needs):
    """The folder of the installed programs, and the variables to run them with."""
    needs("wine", "wineserver", "micromamba", "ld")
    with tempfile.TemporaryDirectory(prefix="cronpro-wine-") as name:
        root = Path(name)
        clone = checkout.without_symlinks(root / "clone")
        fetch_python(root / "python")
        fetch_wheels(root / "wheels", clone)
        variables = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "HOME": name, "TMPDIR": name}
        variables |= {"WINEPREFIX": f"{name}/prefix", "WINEDEBUG": "-all"}
        offline = variables | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": on_windows(root / "wheels")}
        (root / "prefix").mkdir()
        try:
            # Wine's own processes would otherwise hold the first command's pipes open.
            quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            for command in (["wineserver", "--persistent"], ["wine", "wineboot", "--init"]):
                subprocess.run(command, env=variables, check=True, **quiet)
            prepare("wine", root / "python/python.exe", "-m", "venv", ".venv", cwd=clone, env=variables)
            prepare("wine", ".venv/Scripts/pip.exe", "install", "-q", ".", cwd=clone, env=offline)
            yield clone / ".venv" / "Scripts", variables
        finally:
            # They reach only this prefix's server.
            for option in ("--kill", "--wait"):
                subprocess.run(["wineserver", option], env=variables)


class Windows:
    def __init__(self, scripts, variables, home):
        self.python = on_windows(scripts / "python.exe")
        self._program = scripts / "cronpro.exe"
        self._variables, self._home = variables, home
        self._store = {"CRONPRO_HOME": on_windows(home / "存储 1")}

    def text(self, line, *more, stdin="", exits=0):
        result = subprocess.run(
            ["wine", self._program, *shlex.split(line), *more],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=self._variables | self._store,
            cwd=self._home,
            timeout=120,
        )
        assert exits in (None, result.returncode), result.stdout + result.stderr
        return result.stdout

    def __call__(self, line, *more, **options):
        return json.loads(self.text(line, *more, "--json", **options))

    def due(self, name, *flags):
        self(f"add --name {name} --every 1d --max-retries 0", *flags)
        self(f"run {name}")

    def ticked(self, *flags):
        self.due("job", *flags)
        self("tick")
        (run,) = self("history job")["runs"]
        return run

    @contextmanager
    def running(self, line):
        """As the Task Scheduler runs and ends a task: with none of the shell's variables, and by force."""
        until_eof = (
            "import subprocess, sys; task = subprocess.Popen(sys.argv[1]); sys.stdin.read(); task.kill()"
        )
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(["wine", self.python, "-c", until_eof, line], env=self._variables, **pipes):
            yield


@pytest.fixture
def windows(machine, home):
    windows = Windows(*machine, home)
    windows("timezone Asia/Shanghai")
    windows("config desktop off")
    return windows


def test_the_main_job(windows):
    windows("confirm", windows("say -", stdin="每两小时检查收件箱", exits=3)["draft"])
    windows("confirm", windows("say", "every Monday 10am send the report", exits=3)["draft"])
    assert sum(fire["job"] == "检查收件箱" for fire in windows("next")["fires"]) == 12
    windows("run 检查收件箱")
    run = next(run for run in windows("claim")["runs"] if run["job"] == "检查收件箱")
    assert windows("done", run["id"])["run"]["status"] == "success"
    assert "检查收件箱" in windows.text("list")
    assert "SUMMARY:检查收件箱" in windows.text("export --format ics")


def test_a_task_reaches_the_handler_and_its_reply_comes_back_whole(windows):
    # Reversed, so that a wrong decoding cannot be undone by the matching wrong encoding.
    windows("config handler", f'"{windows.python}" -c "print(input()[::-1])"')
    assert windows.ticked("--kind", "do", "--task", WORDS)["output"].strip() == WORDS[::-1]


def test_a_gate_passes_on_what_it_printed_brackets_and_all(windows):
    run = windows.ticked("--exec", 'type "%CRONPRO_CONTEXT%"', "--only-if", f"echo {WORDS} :)")
    assert run["output"].strip() == f"{WORDS} :)"


def test_a_command_finds_its_console_set_to_utf8(windows):
    ask = "import ctypes; k = ctypes.windll.kernel32; print(k.GetConsoleCP(), k.GetConsoleOutputCP())"
    assert windows.ticked("--exec", f'"{windows.python}" -c "{ask}"')["output"].split() == ["65001"] * 2


def test_what_cmd_itself_prints_comes_back_whole(windows):
    assert windows.ticked("--exec", f"echo {WORDS}")["output"].strip() == WORDS


def test_a_failure_keeps_its_exit_status(windows):
    run = windows.ticked("--exec", "echo no paper& exit 3")
    assert (run["status"], run["exit_status"], run["output"].strip()) == ("failed", 3, "no paper")


def test_the_scheduled_tasks_command_serves_and_nothing_outlives_it(windows, home):
    task = ElementTree.fromstring(windows("service install --print")["content"].encode("utf-16"))
    program, arguments = (task.find(f".//{{*}}{part}").text for part in ("Command", "Arguments"))
    assert program.endswith('pythonw.exe"')
    (home / "slow.py").write_text("import time\nwith open('held', 'w'): time.sleep(600)")
    with windows.running(f"{program} {arguments}"):
        windows.due("quick", "--exec", f"echo {WORDS}")
        assert eventually(lambda: windows("history quick")["runs"])[0]["output"].strip() == WORDS
        windows.due("slow", "--exec", f'"{windows.python}" slow.py')
        eventually((home / "held").exists)
    # Windows deletes no file that a living process has open.
    windows.due("delete", "--exec", "del held")
    windows("tick")
    assert ((home / "held").exists(), windows("history slow")["runs"][0]["status"]) == (False, "unknown")
