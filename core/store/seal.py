"""The first two lines of jobs.json: a checksum of the rest, and the stretch in which nothing needs doing.

While the checksum holds, the file is as this installation wrote it, and what was derived in it can be
trusted without being checked or worked out again. A hand edit, a torn copy, or an upgrade of anything that
decides fire times breaks it. The idle heartbeat loads this, so it imports next to nothing.
"""

import os
import sys
from importlib.machinery import PathFinder
from zlib import crc32

JOBS = "jobs.json"
LAST_GOOD = "jobs.last-good.json"

_FIRST_LINE = b'{"seal": "%08x",\n'
_FIRST_LENGTH = len(_FIRST_LINE % 0)
_CHUNK = 1 << 17


def _installation() -> int:
    """Changes when cronpro, the holiday calendars or the zone rules do."""
    specs = map(PathFinder.find_spec, ("holidays", "tzdata", "lunar_python", "cronsim"))
    paths = [spec.origin for spec in specs if spec and spec.origin]
    paths += [__file__, "/usr/share/zoneinfo", "/usr/share/zoneinfo/tzdata.zi"]
    stamps = [os.stat(path).st_mtime_ns for path in paths if os.path.exists(path)]
    return crc32(repr((stamps, sys.version)).encode())


# Taken once, so that a process that outlives an upgrade does not vouch for the new rules.
_SEED = _installation()


def sealed(members: bytes, quiet_from: int, quiet_until: int) -> bytes:
    """`members` is the rest of the JSON object, with its closing brace."""
    quiet = b'"quiet": [%d, %d],\n' % (quiet_from, quiet_until)
    return b"".join((_FIRST_LINE % crc32(members, crc32(quiet, _SEED)), quiet, members))


def is_intact(content: bytes) -> bool:
    return content.startswith(_FIRST_LINE % crc32(memoryview(content)[_FIRST_LENGTH:], _SEED))


def is_quiet(folder: str, now: float) -> bool:
    """True only if no job is due, no upkeep is due and no notice waits. False means: look properly."""
    try:
        with open(os.path.join(folder, JOBS), "rb") as file:
            first, quiet = file.read(_FIRST_LENGTH), file.readline(100)
            start, end = map(int, quiet.removeprefix(b'"quiet": [').removesuffix(b"],\n").split(b","))
            if not start <= now < end:
                return False
            checksum = crc32(quiet, _SEED)
            while chunk := file.read(_CHUNK):
                checksum = crc32(chunk, checksum)
            return first == _FIRST_LINE % checksum
    except FileNotFoundError:
        return not os.path.exists(os.path.join(folder, LAST_GOOD))
    except (OSError, ValueError):
        return False
