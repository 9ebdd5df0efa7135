"""Starting a shell command in a process group of its own, and ending that group."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from functools import cache
from typing import IO

# The keeper leads the group. Its standard error is the locked trace, which the command does not inherit.
# Output goes through `cat`, which discards it once the runner is gone, so that no write kills the command.
_KEEPER = """
trap : HUP INT TERM
echo "group $$" >&2
{ trap : HUP INT TERM; ("$@") 2>&1; echo "exit $?" >&2; } |
{ trap '' HUP INT TERM; command -p cat || command -p cat >/dev/null; } 2>/dev/null
"""

if sys.platform == "win32":

    def start(
        command: str,
        shell: str | None,
        folder: str,
        variables: dict[str, str],
        stdin: IO[bytes],
        trace: IO[bytes],
    ) -> "subprocess.Popen[bytes]":
        _end_children_with_this_process()
        return subprocess.Popen(
            command,
            shell=True,
            cwd=folder,
            env=variables,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            creationflags=subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW,
        )

    def end(group: int, *, force: bool) -> None:
        with suppress(OSError):
            taskkill = ["taskkill", "/T", "/F", "/PID", str(group)]
            subprocess.run(taskkill, capture_output=True, creationflags=subprocess.CREATE_NO_WINDOW)

    @cache
    def _end_children_with_this_process() -> None:
        """With no keeper, nothing may outlive the runner: it joins a job object that dies with it."""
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

    def start(
        command: str,
        shell: str | None,
        folder: str,
        variables: dict[str, str],
        stdin: IO[bytes],
        trace: IO[bytes],
    ) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            ["/bin/sh", "-c", _KEEPER, "cronpro", shell or "/bin/sh", "-c", command],
            cwd=folder,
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
