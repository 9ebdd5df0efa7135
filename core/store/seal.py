"""The first two lines of jobs.json: a checksum of the rest, and the stretch in which nothing needs doing.

While the checksum holds, the file is as this installation wrote it, and what was derived in it can be
trusted without being checked or worked out again. A hand edit, a torn copy, or an upgrade of anything that
decides fire times breaks it. The idle heartbeat loads this, so it imports next to nothing.
"""

import os
import sys
from importlib.machinery import PathFinder
from io import BytesIO
from zlib import crc32

from cronpro.core.store import home

TYPE_CHECKING = False  # As typing's, which is slow to load.
if TYPE_CHECKING:
    from collections.abc import Iterable

JOBS = "jobs.json"
LAST_GOOD = "jobs.last-good.json"

_FIRST_LINE = b'{"seal": "%08x",\n'
_FIRST_LENGTH = len(_FIRST_LINE % 0)
_CHUNK = 1 << 17
_QUIET_FOR = b'"quiet_for": {'
_ANYONE = "*"
# The import check keeps the store from using these, so they can hold nothing that decides a stored time.
_LEFT_OUT = ("lifecycle", "operations", "runner", "exchange", "__pycache__")


def _stamps(folder: str) -> list[tuple[str, int, int]]:
    try:
        with os.scandir(folder) as entries:
            found = [(each.path, each.stat(follow_symlinks=False)) for each in entries if each.name[0] != "_"]
    except OSError:
        return []
    return sorted((path, stat.st_mtime_ns, stat.st_size) for path, stat in found)


def _code(folder: str) -> list[tuple[str, int, int]]:
    """The source and data files under a folder, however deep, so that a module stays sealed if it moves."""
    stamps = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith((".py", ".txt")):
                stat = entry.stat(follow_symlinks=False)
                stamps.append((entry.path, stat.st_mtime_ns, stat.st_size))
            elif entry.name not in _LEFT_OUT and entry.is_dir():
                stamps += _code(entry.path)
    return stamps


def _installation() -> int:
    """Changes when cronpro, the holiday calendars or the zone rules do."""
    # Asking zoneinfo where it looks would cost more than the rest of the heartbeat.
    zones = os.environ.get("PYTHONTZPATH", "").split(os.pathsep)
    zones += ["/usr/share/zoneinfo", os.path.join(sys.base_prefix, "share", "zoneinfo")]
    code = sorted(_code(os.path.dirname(os.path.dirname(__file__))))
    specs = map(PathFinder.find_spec, ("holidays", "tzdata", "lunar_python", "cronsim"))
    paths = [spec.origin for spec in specs if spec and spec.origin]
    libraries = [(path, os.stat(path).st_mtime_ns) for path in paths]
    return crc32(repr((code, libraries, list(map(_stamps, zones)), sys.version)).encode())


# Taken once, so that a process that outlives an upgrade does not vouch for the new rules.
_SEED = _installation()


def sealed(members: "Iterable[bytes]", quiet_from: int, quiet_until: int) -> bytes:
    """`members` is the rest of the JSON object, with its closing brace, in pieces."""
    content = BytesIO()
    content.write(_FIRST_LINE % 0 + b'"quiet": [%d, %d],\n' % (quiet_from, quiet_until))
    content.writelines(members)
    with content.getbuffer() as whole:
        whole[:_FIRST_LENGTH] = _FIRST_LINE % crc32(whole[_FIRST_LENGTH:], _SEED)
    return content.getvalue()


def quiet_for(anyone: float, by_key: dict[str, float]) -> bytes:
    """A line for a store with recipients, so that what waits for one ends no other's quiet."""
    until = {_ANYONE: anyone}
    for key, moment in by_key.items():
        tag = home.recipient_tag(key)
        until[tag] = min(moment, until.get(tag, anyone))
    return _QUIET_FOR + b", ".join(b'"%s": %d' % (tag.encode(), at) for tag, at in until.items()) + b"},"


def _quiet_until(head: bytes, key: str) -> int:
    """By the line that `quiet_for` wrote. Raises ValueError if there is none."""
    start = head.index(b"\n" + _QUIET_FOR)
    line = head[start : head.index(b"}", start)]
    own, anyone = (line.partition(b'"%s":' % tag.encode())[2] for tag in (home.recipient_tag(key), _ANYONE))
    return int((own or anyone).partition(b",")[0])


def is_intact(content: bytes) -> bool:
    return content.startswith(_FIRST_LINE % crc32(memoryview(content)[_FIRST_LENGTH:], _SEED))


def is_quiet(folder: str, now: float, key: str | None = None) -> bool:
    """True only if no job is due, no upkeep is due and no notice waits. False means: look properly.

    With a recipient's `key`, the jobs and notices of others do not count.
    """
    try:
        with open(os.path.join(folder, JOBS), "rb") as file:
            first, quiet = file.read(_FIRST_LENGTH), file.readline(100)
            start, end = map(int, quiet.removeprefix(b'"quiet": [').removesuffix(b"],\n").split(b","))
            head = file.read(_CHUNK)
            if now >= end and key is not None:
                end = _quiet_until(head, key)
            if not start <= now < end:
                return False
            checksum = crc32(head, crc32(quiet, _SEED))
            while chunk := file.read(_CHUNK):
                checksum = crc32(chunk, checksum)
        # An older jobs.json that was put back is sealed too, but lacks what has happened since.
        with open(os.path.join(folder, LAST_GOOD), "rb") as copy:
            return first == _FIRST_LINE % checksum == copy.read(_FIRST_LENGTH)
    except FileNotFoundError:
        return not any(os.path.exists(os.path.join(folder, name)) for name in (JOBS, LAST_GOOD))
    except (OSError, ValueError):
        return False
