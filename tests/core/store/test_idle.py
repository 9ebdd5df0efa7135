"""The idle heartbeat loads no library, and its short cut can never hide a due job."""

import os
import runpy
import shutil
from datetime import UTC, datetime, timedelta
from importlib.resources import files as package_files
from importlib.util import find_spec
from pathlib import Path

import grimp
import pytest

from cronpro.core.store import files, seal
from harness import ROOT, python, real

# What it may load beyond the import system and io, whose parts differ between versions of Python.
# A list of what it may not would miss the next library.
ALLOWED = {"atexit", "cronpro", "encodings", "gc", "time", "zlib"}
HEARTBEAT = """
import io, sys
from importlib.machinery import PathFinder
before = set(sys.modules)
from cronpro.cli.main import main
main()
print(*sys.modules.keys() - before)
"""


def loaded_by(command):
    return {
        name.partition(".")[0] for name in python(HEARTBEAT, *command.split()).stdout.splitlines()[-1].split()
    }


def takes_the_short_cut():
    return loaded_by("claim --json") <= ALLOWED


def claimed(cronpro):
    return [run["job"] for run in cronpro.claim()]


@pytest.mark.parametrize(
    "command", ["claim", "claim --json", "claim --limit 1", "claim --for * --json", "next --due-only --json"]
)
def test_it_loads_no_library_and_is_still_noted(command):
    assert loaded_by(command) <= ALLOWED
    real("add --task poll --every 1d --timezone UTC")
    assert loaded_by(command) <= ALLOWED
    assert real("add --task other --every 1d --timezone UTC")["notices"] == []


@pytest.mark.parametrize("library", ["holidays", "lunar_python", "tzdata", "cronsim"])
def test_an_upgraded_library_ends_the_short_cut_until_times_are_worked_out_again(
    library, tmp_path, monkeypatch
):
    real("add --task poll --every 1d --timezone UTC")
    assert takes_the_short_cut()
    shutil.copytree(package_files(library), tmp_path / "upgrade" / library)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "upgrade"))
    assert [takes_the_short_cut(), takes_the_short_cut()] == [False, True]


def test_so_does_a_change_to_the_code_that_decides_fires(tmp_path, monkeypatch):
    shutil.copytree(ROOT / ".pkg", tmp_path / "installed")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "installed"))
    real("add --task poll --every 1d --timezone UTC")
    assert takes_the_short_cut()
    with (tmp_path / "installed/cronpro/core/schedule/days.py").open("a") as file:
        file.write("\n")
    assert [takes_the_short_cut(), takes_the_short_cut()] == [False, True]


def test_the_seal_covers_every_module_that_a_stored_time_depends_on(tmp_path):
    shutil.copytree(ROOT / "core", core := tmp_path / "core")
    used = grimp.build_graph("cronpro", cache_dir=None).find_upstream_modules("cronpro.core.store.ledger")
    modules = [core / Path(find_spec(name).origin).resolve().relative_to(ROOT / "core") for name in used]
    assert {"fires.py", "agenda.py", "calendars.py"} <= {module.name for module in modules}

    def first_line():
        return runpy.run_path(str(core / "store/seal.py"))["sealed"]([b"}"], 0, 0)

    assert first_line() == first_line()
    for module in modules:
        before = first_line()
        with module.open("a") as file:
            file.write("\n")
        assert first_line() != before, module


def test_new_zone_rules_that_bring_a_fire_forward_do_not_hide_it(tmp_path, monkeypatch):
    def install_rules(source):
        shutil.copy(package_files("tzdata") / "zoneinfo" / source, europe / "new")
        os.replace(europe / "new", europe / "Lisbon")

    (europe := tmp_path / "zones" / "Europe").mkdir(parents=True)
    monkeypatch.setenv("PYTHONTZPATH", str(europe.parent))
    install_rules("UTC")
    clock = datetime.now(UTC) + timedelta(minutes=30)
    three_hours_ago = (
        "import time, time_machine, sys; from cronpro.cli.main import main;"
        "time_machine.travel(time.time() - 3 * 3600).start(); main(sys.argv[1:])"
    )
    python(
        three_hours_ago, "add", "--task", "poll", "--time", f"{clock:%H:%M}", "--timezone", "Europe/Lisbon"
    )
    assert takes_the_short_cut()
    # An hour ahead of UTC, where that clock time was half an hour ago.
    install_rules("Etc/GMT-1")
    assert [run["job"] for run in real("claim")["runs"]] == ["poll"]


def test_a_crash_before_the_copy_is_written_hides_nothing(cronpro, monkeypatch):
    def write_all_but_the_copy(path, *rest):
        if path.endswith(seal.LAST_GOOD):
            raise KeyboardInterrupt
        write(path, *rest)

    cronpro.add("report", "--time 09:00")
    write = files.write
    with monkeypatch.context() as patch:
        patch.setattr(files, "write", write_all_but_the_copy)
        cronpro.text("run report", exits=130)
    assert claimed(cronpro) == ["report"]


@pytest.mark.parametrize("kept", [0, 21, 60, -3])
def test_a_file_cut_short_is_an_error_and_not_quiet(cronpro, store, kept):
    cronpro.add("report", "--time 09:00")
    (store / seal.JOBS).write_bytes((store / seal.JOBS).read_bytes()[:kept])
    assert cronpro("claim", exits=1)["code"] == "store_unreadable"


def test_an_older_file_copied_back_hides_no_later_run(cronpro, store):
    cronpro.add("report", "--time 09:00")
    older = (store / seal.JOBS).read_bytes()
    cronpro("run report")
    (store / seal.JOBS).write_bytes(older)
    assert claimed(cronpro) == ["report"]


def test_a_restored_backup_with_a_due_job_ends_the_quiet(cronpro):
    cronpro.add("report", "--time 09:00")
    cronpro("cleanup --backup")
    cronpro("edit report --time 20:00")
    assert claimed(cronpro) == []
    cronpro("restore --yes")
    cronpro.wait(3600)
    assert claimed(cronpro) == ["report"]
