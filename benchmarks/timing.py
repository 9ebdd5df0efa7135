"""Timing whole processes, and printing the results as Markdown."""

import os
import platform
import re
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from installs import HERE

PAGE = HERE.parent / "docs" / "speed.md"

Word = str | int | Path


class Sample(NamedTuple):
    seconds: float
    megabytes: float = 0
    output: str = ""


def timed(command: Sequence[Word], store: Path, *, keep: bool = True, exits: Sequence[int] = (0,)) -> Sample:
    """One process, from its start to its exit, with a home folder of its own.

    Linux counts this process's size into the child's peak, so do not `keep` a large output.
    """
    variables = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "LC_"))}
    variables |= {"CRONPRO_HOME": str(store), "HOME": str(store.parent), "LANG": "C.UTF-8"}
    words = list(map(str, command))
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        began = time.perf_counter()
        process = subprocess.Popen(words, env=variables, stdin=subprocess.DEVNULL, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        if process.returncode not in exits:
            raise SystemExit(f"{' '.join(words)} exited with {process.returncode}: {output.read(2000)}")
        return Sample(seconds, usage.ru_maxrss * 1024 / 1e6, output.read() if keep else "")


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{1000 * seconds:.{2 if seconds < 0.005 else 0}f} ms"


def table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """With the machine that it was measured on."""
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    machine = f"{len(os.sched_getaffinity(0))} cores of {processor[1] if processor else platform.machine()}"
    lines = [f"| {' | '.join(cells)} |" for cells in (titles, ["---"] * len(titles), *rows)]
    return "\n".join([*lines, "", f"Measured on {machine}, Linux, Python {platform.python_version()}."])


def publish(name: str, text: str) -> None:
    """Replaces the part of docs/speed.md that stands between two marks."""
    start, end = f"<!-- {name} -->\n", f"\n<!-- /{name} -->"
    before, rest = PAGE.read_text("utf-8").split(start)
    PAGE.write_text(before + start + text + rest[rest.index(end) :], "utf-8")
