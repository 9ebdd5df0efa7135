"""Separate environments for cronpro and its peers, in a folder that git ignores."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
FOLDER = Path(os.environ.get("CRONPRO_BENCHMARK_INSTALLS") or HERE / ".installs")

PEERS = ("APScheduler==3.11.4", "SQLAlchemy==2.1.10", "jionlp==1.5.31", "recurrent==0.4.1")


def _install(name: str, stamp: str, *installs: list[str]) -> Path:
    """The environment's Python. pip compiles the bytecode, as it does for users."""
    python, note = FOLDER / name / "bin" / "python", FOLDER / name / "installed"
    if not python.exists():
        venv.create(FOLDER / name, with_pip=True, symlinks=True)
    if not note.exists() or note.read_text() != stamp:
        print(f"Installing {stamp}", file=sys.stderr)
        for arguments in installs:
            pip = [python, "-m", "pip", "install", "-qq", "--disable-pip-version-check"]
            subprocess.run([*pip, *arguments], check=True, stdout=sys.stderr)
        note.write_text(stamp)
    return python


def _git(*arguments: str) -> bytes:
    return subprocess.check_output(["git", *arguments], cwd=HERE.parent)


def product() -> Path:
    """A wheel of the latest commit. Uncommitted changes are not measured."""
    commit = _git("rev-parse", "--short", "HEAD").decode().strip()
    with tempfile.TemporaryDirectory() as source:
        with tarfile.open(fileobj=io.BytesIO(_git("archive", commit))) as archive:
            archive.extractall(source, filter="data")
        # pip builds and installs a local folder afresh, even if its version is there already.
        return _install("cronpro", f"cronpro at {commit}", [f"{source}[mcp]"])


def peers() -> Path:
    return _install("peers", ", ".join(PEERS), list(PEERS))
