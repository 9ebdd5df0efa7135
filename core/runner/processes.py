"""Starting a shell command in a process group of its own, and ending that group."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from functools import cache
from typing import IO

from cronpro.core.jobs.model import Exec

# The keeper leads the group. Its standard error is the locked trace, which the command does not inherit.
# Output goes through `cat`, which discards it once the runner is gone, so that no write kills the command.
_KEEPER = """
trap : HUP INT TERM
echo "group $$" >&2
{ trap : HUP INT TERM; ("$@") 2>&1; echo "exit $?" >&2; } |
{ trap '' HUP INT TERM; command -p cat || command -p cat >/dev/null; } 2>/dev/null
"""

# Its first argument is the file for standard output, and the rest are the command.
_PRINTING_TO_FILE = """
trap : HUP INT TERM
(shift; exec "$@") > "$1"; status=$?
command -p cat "$1"; exit $status
"""

# On Windows, the keeper sets the hidden console to UTF-8 before cmd starts: programs take their encoding
# from their console. ExitProcess passes on a status that is too large for sys.exit.
_WINDOWS_KEEPER = """
import ctypes, subprocess, sys
kernel = ctypes.windll.kernel32
kernel.SetConsoleCP(65001)
kernel.SetConsoleOutputCP(65001)
command, printed = sys.argv[1:]
stdout = open(printed, "w+b") if printed else sys.stdout
status = subprocess.call(command, shell=True, stdin=sys.stdin, stdout=stdout, stderr=sys.stderr)
if printed:
    stdout.seek(0)
    sys.stdout.buffer.writelines(stdout)
    sys.stdout.flush()
kernel.ExitProcess(ctypes.c_uint(status))
"""

if sys.platform == "win32":
    # Without it, a console program that the windowless service starts opens a window.
    NO_WINDOW = subprocess.CREATE_NO_WINDOW

    def start(
        command: Exec, variables: dict[str, str], stdin: IO[bytes], printed: str | None, trace: IO[bytes]
    ) -> "subprocess.Popen[bytes]":
        _end_children_with_this_process()
        # The service runs under pythonw.exe, which would have no console.
        python = os.path.join(os.path.dirname(sys.executable), "python.exe")
        return subprocess.Popen(
            [python, "-I", "-S", "-c", _WINDOWS_KEEPER, command.command, printed or ""],
            cwd=command.folder,
            # Python is one program that does not go by its console, when its streams are pipes.
            env={"PYTHONIOENCODING": "utf-8"} | variables,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            creationflags=subprocess.CREATE_NEW_PROCESS_GROUP | NO_WINDOW,
        )

    def end(group: int, *, force: bool) -> None:
        with suppress(OSError):
            taskkill = ["taskkill", "/T", "/F", "/PID", str(group)]
            subprocess.run(taskkill, capture_output=True, creationflags=NO_WINDOW)

    @cache
    def _end_children_with_this_process() -> None:
        """This keeper leaves no trace, so nothing may outlive the runner: its job object dies with it."""
        import ctypes

        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job, this_process = ctypes.c_void_p(kernel.CreateJobObjectW(None, None)), ctypes.c_void_p(-1)
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION (class 9), whose fifth 32-bit word holds the flags.
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))()
        limits[4] = 0x2000  # JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        limited = kernel.SetInformationJobObject(job, 9, limits, ctypes.sizeof(limits))
        if not (limited and kernel.AssignProcessToJobObject(job, this_process)):
            raise ctypes.WinError(ctypes.get_last_error())

else:
    NO_WINDOW = 0

    def start(
        command: Exec, variables: dict[str, str], stdin: IO[bytes], printed: str | None, trace: IO[bytes]
    ) -> "subprocess.Popen[bytes]":
        work = [command.environment.get("SHELL") or "/bin/sh", "-c", command.command]
        if printed:
            work = ["/bin/sh", "-c", _PRINTING_TO_FILE, "cronpro", printed, *work]
        return subprocess.Popen(
            ["/bin/sh", "-c", _KEEPER, "cronpro", *work],
            cwd=command.folder,
            env=variables,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=trace,
            bufsize=0,
            start_new_session=True,
        )

    def end(group: int, *, force: bool) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGKILL if force else signal.SIGTERM)
