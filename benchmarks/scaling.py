"""Every command, the Python API and the MCP tools, at three sizes of a store of mixed jobs. Linux only.

python benchmarks/scaling.py                   10, 10,000 and 100,000 jobs
python benchmarks/scaling.py --sizes 10 2000
python benchmarks/scaling.py --write           into benchmarks/scaling.md as well
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from pathlib import Path

import installs
import workload
from installs import HERE
from timing import Word, duration, table, timed

# The store's limit is 100,000, and the measuring adds a few.
_MOST_FILLED = 99_990
_IN_A_WEEK, _IN_TWO_WEEKS = (date.today() + timedelta(weeks=weeks) for weeks in (1, 2))
_READING = (
    "--help",
    "timezone",
    "config",
    "completion bash",
    "skill install",
    "service install --print",
    "list",
    "list --json",
    "show job-6",
    "next",
    "next --json",
    "next --due-only",
    "next --days 7",
    "calendar",
    "calendar job-6",
    "history",
    "history --json",
    "stats",
    "export --format json -o /dev/null",
    "export --format toml -o /dev/null",
    "export --format ics -o /dev/null",
)
_CHANGING = (
    "add --task water --time 09:30",
    "edit job-0 --time 08:15",
    "pause job-1",
    "resume job-1",
    "skip job-7",
    "run job-3",
    "archive job-2",
    "cleanup --backup",
    "restore",
    "tick",
)
# In order, each with its label. One with none only prepares for the next.
_FEATURES = (
    ("`undo`", "undo"),
    ("`pause --all`, for a week ahead", f"pause --all --from {_IN_A_WEEK} --until {_IN_TWO_WEEKS}"),
    ("`say`, about all of those", "say resume them --yes"),
    (None, "undo"),
    ("`undo` of that pause", "undo"),
    (None, "add --name gated --time 09:30 --exec date --only-if true"),
    (None, "run gated"),
    ("`tick`, with a gate and its command", "tick"),
    ("`run --wait`", "run gated --wait"),
    ("`logs`", "logs gated"),
    (None, "add --name pills --kind remind --task pills --time 09:30 --nag 10m --for ann"),
    (None, "run pills"),
    ("`claim --for`", "claim --for ann"),
    ("`snooze`", "snooze pills"),
    ("`ack`", "ack pills"),
)


def commands(program: Path, store: Path, size: int) -> Iterator[tuple[str, float]]:
    """Whole processes, once each."""

    def seconds(*words: Word, exits: tuple[int, ...] = (0,), folder: Path = store) -> float:
        return timed([program, *words], folder, keep=False, exits=exits).seconds

    for line in _READING:
        yield f"`{line.partition(' -o ')[0]}`", seconds(*line.split())
    yield "`status`", seconds("status", "--json", exits=(0, 1))
    yield "`show`, a mistyped name", seconds("show", "jbo-6", "--json", exits=(1,))
    yield "`parse`", seconds("parse", "every Friday at 5pm send the invoice")
    drafted = timed([program, "say", "每周五下午5点提醒我寄发票", "--json"], store, exits=(3,))
    yield "`say`, a draft", drafted.seconds
    yield "`confirm`", seconds("confirm", json.loads(drafted.output)["draft"])
    yield "`say`, a spoken command", seconds("say", "pause job-4", "--yes")
    for line in _CHANGING:
        yield f"`{line.split()[0]}`", seconds(*line.split())
    claimed = timed([program, "claim", "--json"], store)
    yield "`claim`, a year of seconds behind", claimed.seconds
    first, second = json.loads(claimed.output)["runs"]
    yield "`done --result`", seconds("done", first["id"], "--result", "x" * 2000)
    yield "`fail`", seconds("fail", second["id"], "--error", "no")
    for label, line in _FEATURES:
        took = seconds(*line.split())
        yield from [(label, took)] if label else []
    with (store / "jobs.json").open("a") as file:
        file.write("\n")
    yield "`show`, after an edit or upgrade", seconds("show", "job-6")


def imports(program: Path, folder: Path, size: int) -> Iterator[tuple[str, float]]:
    """Each into an empty store. But for a crontab, 10 MB holds only some of the largest size."""

    def seconds(name: str, text: str, zone: Sequence[str] = ("--timezone", "UTC")) -> float:
        (file := folder / name).write_text(text, "utf-8")
        command = [program, "import", file, "--yes", *zone]
        return timed(command, folder / f"from-{name}", keep=False).seconds

    yield "`import`, a crontab of so many lines", seconds("crontab", "\n".join(workload.crontab(size)))
    yield "`import`, TOML of a tenth as many", seconds("jobs.toml", workload.definitions(size // 10))
    for tool in ("OpenClaw", "Hermes", "nanobot"):
        yield f"`import`, {tool}, a tenth as many", seconds(tool, workload.agent_store(tool, size // 10))
    exported = timed([program, "export", "--format", "json"], folder / "from-Hermes").output
    yield "`import`, JSON of a tenth as many", seconds("export.json", exported, zone=())


def measured(python: Path, size: int) -> dict[str, float]:
    print(f"Measuring at {size:,} jobs", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        store, program = Path(scratch) / "store", python.with_name("cronpro")
        timed([python, HERE / "stores.py", store, min(size, _MOST_FILLED), "mixed"], store)
        found = dict(commands(program, store, size)) | dict(imports(program, Path(scratch), size))
        return found | json.loads(timed([python, HERE / "front_ends.py"], store).output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10, 10_000, 100_000], help="10 or more")
    parser.add_argument("--write", action="store_true", help="put the table in benchmarks/scaling.md")
    options, python = parser.parse_args(), installs.product()
    columns = [measured(python, size) for size in options.sizes]
    rows = []
    for name in columns[0]:
        times = [column[name] for column in columns]
        rows.append([name, *map(duration, times), f"{times[-1] / times[-2:][0]:.1f}×"])
    text = table(["Jobs", *(f"{size:,}" for size in options.sizes), "Last step"], rows)
    print(text)
    if options.write:
        (HERE / "scaling.md").write_text(f"{text}\n", "utf-8")


if __name__ == "__main__":
    main()
