"""cronpro beside its peers, each in turn, as a Markdown table. Linux only; any Python from 3.11.4 runs it.

python benchmarks/compare.py              every row
python benchmarks/compare.py say parse    the rows whose names start so
python benchmarks/compare.py --write      every row, into docs/speed.md as well
"""

import argparse
import json
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple

import installs
import workload
from installs import HERE
from pastes import paste
from timing import Sample, Word, duration, publish, table, timed

MANY = 10_000
_CHINESE, _ENGLISH = "每周一上午10点提醒我发周报", "every Monday at 10am send the report"
_WORKDAYS, _LUNAR = "每个工作日早上9点提醒我写日报", "每年农历八月十五晚上8点提醒我赏月"
_REQUEST = "Remind me tomorrow at 9am to go through this:\n"

_FROM_FOLDER = (
    "import sys; sys.path[0] = sys.argv.pop(1); from cronpro.cli.main import main; sys.exit(main())"
)
_LIBRARIES = """
import gc, os; gc.disable()
import filelock, parsimonious, pydantic
class Model(pydantic.BaseModel): field: int = pydantic.Field(ge=1)
os._exit(0)
"""
_BARE_COMMIT = """
import gc, os; gc.disable()
import filelock, pathlib, pydantic, pydantic_core
class Model(pydantic.BaseModel): field: int = pydantic.Field(ge=1)
folder = pathlib.Path(os.environ["CRONPRO_HOME"])
records = pydantic_core.from_json(content := (folder / "jobs.json").read_bytes(), cache_strings="keys")
for name in ("first", "second"):
    with open(folder / name, "wb", buffering=0) as file: file.write(content); os.fsync(file.fileno())
os._exit(0)
"""
_VALIDATING = """
import gc, os; gc.disable()
from cronpro.core.operations.engine import Engine
for job in Engine().snapshot().jobs("active"): pass
os._exit(0)
"""

Measure = Callable[[], Sample]


class Row(NamedTuple):
    """`target` is the highest ratio of the times that is wanted; or of the sizes, if `memory` is "only"."""

    label: str
    ours: Measure
    beside: str
    theirs: Measure
    target: float | None
    rounds: int = 9
    memory: Literal["too", "only"] | None = None


class Bench:
    def __init__(self, scratch: Path) -> None:
        self._scratch, self._numbers = scratch, count()
        self.python, self.release, self.peers = installs.product(), installs.release(), installs.peers()
        self.store, self.database = cache(self._store), cache(self._database)

    def _fresh(self) -> Path:
        return self._scratch / str(next(self._numbers))

    def _store(self, jobs: int) -> Path:
        timed([self.python, HERE / "stores.py", folder := self._fresh(), jobs], folder)
        return folder

    def _database(self, jobs: int) -> Path:
        timed([self.peers, HERE / "peer.py", "fill", path := self._fresh(), jobs], path)
        return path

    def file(self, text: str) -> Path:
        (path := self._fresh()).write_text(text, "utf-8")
        return path

    def cronpro(self, store: Path, *arguments: Word, keep: bool = False) -> Sample:
        return timed([self.python.with_name("cronpro"), *arguments], store, keep=keep)

    def copy(self, jobs: int) -> Path:
        """Each round starts from the same store."""
        shutil.rmtree(folder := self._scratch / "copy", ignore_errors=True)
        return shutil.copytree(self.store(jobs), folder)

    def ours(self, jobs: int, *arguments: Word) -> Measure:
        return lambda: self.cronpro(self.copy(jobs), *arguments)

    def theirs(self, jobs: int, action: str, *arguments: Word) -> Measure:
        def measure() -> Sample:
            path = Path(shutil.copy(self.database(jobs), self._scratch / "copy.sqlite"))
            return timed([self.peers, HERE / "peer.py", action, path, *arguments], path, keep=False)

        return measure

    def code(self, source: str, jobs: int = 0) -> Measure:
        return lambda: timed([self.python, "-c", source], self.copy(jobs))

    def claim(self) -> Sample:
        self.cronpro(store := self.copy(MANY), "run", "job-7")
        return self.cronpro(store, "claim", "--json", keep=True)

    def done(self) -> Sample:
        (run,) = json.loads(self.claim().output)["runs"]
        return self.cronpro(self._scratch / "copy", "done", run["id"], "--json")

    def idle_for_one(self) -> Sample:
        """Another recipient's job is due."""
        store = self.copy(MANY)
        self.cronpro(store, "add", "--name", "other", "--task", "water", "--time", "09:30", "--for", "bob")
        self.cronpro(store, "run", "other", "--for", "bob")
        return self.cronpro(store, "claim", "--for", "ann", "--json")

    def first_say(self) -> Sample:
        shutil.rmtree(folder := self._scratch / "installed", ignore_errors=True)
        installs.pip(self.python, "install", "--no-deps", "--target", folder, installs.wheel(self.python))
        return self.later_say()

    def later_say(self) -> Sample:
        program = [self.python, "-c", _FROM_FOLDER, self._scratch / "installed"]
        return timed([*program, "say", _CHINESE, "--yes", "--json", "--timezone", "UTC"], self._fresh())

    def _reported(self, *command: Word) -> Measure:
        """A script that times its own work, and prints the seconds."""
        return lambda: Sample(float(timed(command, self._fresh()).output.split()[-1]))

    def parse(self, python: Path, reader: str, source: Path) -> Measure:
        return self._reported(python, HERE / "warm_parse.py", reader, source)

    def tick(self, due: int) -> Measure:
        return self._reported(self.python, HERE / "latency.py", "--tick", due, "--json")

    def importing(self, python: Path, crontab: Path) -> Measure:
        command = [python.with_name("cronpro"), "import", crontab, "--yes", "--json", "--timezone", "UTC"]
        return lambda: timed(command, self._fresh(), keep=False)


def parser_rows(bench: Bench) -> dict[str, Row]:
    def beside_release(label: str, source: Path, target: float) -> Row:
        now, then = (bench.parse(python, "cronpro", source) for python in (bench.python, bench.release))
        return Row(label, now, f"cronpro at {installs.RELEASE}", then, target, 3)

    def floor(row: Row, source: Path) -> Row:
        matching = bench.parse(bench.python, "grammar", source)
        return Row("Only matching the grammar", matching, row.beside, row.theirs, None, 3)

    found = {}
    for code, language, peer in (("en", "English", "recurrent"), ("zh", "Chinese", "JioNLP")):
        phrases = HERE.parent / "fixtures" / "phrases" / code
        row = found[f"parse-{code}"] = beside_release(f"One warm parse, {language}", phrases, 0.5)
        theirs = bench.parse(bench.peers, peer.lower(), phrases)
        found[f"parse-{code}-peer"] = Row("The same", row.ours, peer, theirs, None, 1)
        found[f"parse-{code}-floor"] = floor(row, phrases)
    for kind in ("email", "log"):
        under, bare = bench.file(paste(kind, _REQUEST)), bench.file(paste(kind))
        found[f"paste-{kind}"] = beside_release(f"A pasted {kind}, under a request", under, 0.1)
        found[f"paste-{kind}-bare"] = beside_release(f"A pasted {kind}, bare", bare, 0.1)
    prose = bench.file(paste("prose"))
    row = found["paste-prose"] = beside_release(
        "The email's text alone, with no header or request", prose, 0.1
    )
    found["paste-prose-floor"] = floor(row, prose)
    return found


def rows(bench: Bench) -> dict[str, Row]:
    ours, theirs = bench.ours, bench.theirs
    crontab, longest = (bench.file("\n".join(workload.crontab(lines))) for lines in (MANY, 10 * MANY))
    bare = ("`python -c pass`", bench.code("pass"), 2, 31)
    add_job = ("APScheduler's `add_job`", theirs(MANY, "add", "water the plants"), 0.8)
    jionlp = ("JioNLP, then `add_job`", theirs(10, "say_zh", _CHINESE))
    recurrent = ("recurrent, then `add_job`", theirs(10, "say_en", _ENGLISH))
    printing = ("APScheduler's `print_jobs`", theirs(MANY, "print_jobs"))
    due_jobs = ("APScheduler's `get_due_jobs`", theirs(MANY, "due"), 0.1)

    def say(words: str) -> Measure:
        return ours(10, "say", words, "--yes", "--json")

    return {
        "idle-claim-10": Row("Idle `claim`, 10 jobs", ours(10, "claim", "--json"), *bare),
        "idle-claim": Row("Idle `claim`", ours(MANY, "claim", "--json"), *bare),
        "idle-due-10": Row("Idle `next --due-only`, 10 jobs", ours(10, "next", "--due-only"), *bare),
        "idle-due": Row("Idle `next --due-only`", ours(MANY, "next", "--due-only"), *bare),
        "idle-for": Row("Idle `claim --for`, with another's job due", bench.idle_for_one, *bare[:3], 9),
        "idle-peer": Row("Idle `claim`", ours(MANY, "claim", "--json"), *due_jobs),
        "say-zh": Row("`say`, Chinese, 10 jobs", say(_CHINESE), *jionlp, 0.38),
        "say-workdays": Row("The same, on working days", say(_WORKDAYS), *jionlp, 0.38, 5),
        "say-lunar": Row("The same, on a lunar date", say(_LUNAR), *jionlp, 0.38, 5),
        "say-zh-floor": Row("Only loading `say`'s libraries", bench.code(_LIBRARIES), *jionlp, None),
        "say-first": Row(
            "The first `say` after installing", bench.first_say, "A later one", bench.later_say, 2, 3
        ),
        "say-en": Row("`say`, English, 10 jobs", say(_ENGLISH), *recurrent, 0.7),
        "say-floor": Row("Only loading `say`'s libraries", bench.code(_LIBRARIES), *recurrent, None),
        "add": Row("`add`", ours(MANY, "add", "--task", "water", "--time", "09:30", "--json"), *add_job),
        "claim": Row("`claim` with work", bench.claim, *add_job),
        "done": Row("`done`", bench.done, *add_job),
        "add-floor": Row(
            "Only the libraries, and parsing and writing the store",
            bench.code(_BARE_COMMIT, MANY),
            *add_job[:2],
            None,
        ),
        "list": Row("`list`", ours(MANY, "list"), *printing, 0.4, 5, "too"),
        "list-json": Row("`list --json`", ours(MANY, "list", "--json"), *printing, 0.4, 5, "too"),
        "list-floor": Row("Only validating each job", bench.code(_VALIDATING, MANY), *printing, None, 5),
        "next": Row("`next`, 24 hours", ours(MANY, "next"), *printing, 1, 5),
        "export": Row(
            "`export --format ics`",
            ours(MANY, "export", "--format", "ics"),
            "`list`",
            ours(MANY, "list"),
            3,
            3,
        ),
        "tick": Row("`tick`, all due", bench.tick(MANY), "1,000 due", bench.tick(MANY // 10), 12, 1),
        "import": Row(
            "`import` of 10,000 crontab lines",
            ours(0, "import", crontab, "--yes", "--json"),
            "10,000 `add_job` calls",
            theirs(0, "take_in", crontab),
            0.1,
            rounds=1,
        ),
        "memory": Row(
            "Peak memory, `import` of 100,000 lines",
            bench.importing(bench.python, longest),
            f"cronpro at {installs.RELEASE}",
            bench.importing(bench.release, longest),
            0.5,
            rounds=1,
            memory="only",
        ),
    } | parser_rows(bench)


def measured(row: Row) -> list[str]:
    turns = zip(*((row.ours(), row.theirs()) for _ in range(row.rounds)), strict=True)
    ours, theirs = (
        Sample(statistics.median(one.seconds for one in side), max(one.megabytes for one in side))
        for side in turns
    )

    def cost(sample: Sample) -> str:
        return duration(sample.seconds) + (f", {sample.megabytes:.0f} MB" if row.memory else "")

    ratio = ours.megabytes / theirs.megabytes if row.memory == "only" else ours.seconds / theirs.seconds
    verdict, both = "", row.memory == "too"
    if row.target:
        met = ratio <= row.target and not (both and ours.megabytes > theirs.megabytes)
        verdict = f"≤ {row.target:g}×{', no more memory' * both}: {'met' if met else '**missed**'}"
    return [row.label, cost(ours), row.beside, cost(theirs), f"{ratio:.2f}×", verdict]


def idle_serve(bench: Bench) -> list[str]:
    command = [bench.python, HERE / "latency.py", "--idle", "--seconds", 60, "--json"]
    share, before, after = json.loads(timed(command, bench.copy(0)).output)
    met = share < 0.001 and after < 50 and after - before < 0.1
    cost = f"{share:.3%} of a core; {before:.1f} MB, then {after:.1f} MB"
    verdict = f"< 0.1%, < 50 MB, no growth: {'met' if met else '**missed**'}"
    return ["Idle `serve` for a minute, 100 jobs", cost, "", "", "", verdict]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("names", nargs="*", default=[], metavar="ROW")
    choice.add_argument("--write", action="store_true", help="put the table in docs/speed.md")
    options, lines = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        known = rows(bench) | {"serve": None}
        if unknown := [start for start in options.names if not any(n.startswith(start) for n in known)]:
            parser.error(f"no row starts with {unknown[0]}. The rows are: {', '.join(known)}")
        for name, row in known.items():
            if name.startswith(tuple(options.names) or ""):
                lines.append(measured(row) if row else idle_serve(bench))
                print(name, *lines[-1][1:], sep="  ", file=sys.stderr)
    text = table(["10,000 jobs, unless marked", "cronpro", "Beside", "Peer", "Ratio", "Target"], lines)
    print(text)
    if options.write:
        publish("compare", text)


if __name__ == "__main__":
    main()
