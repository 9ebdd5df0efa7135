"""The zone's line in the agent's MEMORY.md. The rest of that file is left as it is."""

import os
import re
from contextlib import suppress

from cronpro.core.errors import CronproError
from cronpro.core.schedule import zones
from cronpro.core.store import files, home

_ZONE_LINE = (
    r"(?im)^(?P<lead>\ufeff?[ \t]*(?:[-*+][ \t]+)?\**(?:time ?zone|时区)\**[ \t]*[:：]\**[ \t]*)"
    r"`?(?P<zone>[\w/+:-]+)`?(?:[ \t]*[(（](?:UTC|GMT)[^)）\r\n]*[)）])?"
)


def zone(folder: str) -> str | None:
    line = _zone_line(_memory(folder))
    return zones.find(line["zone"]) if line else None


def _memory(folder: str) -> str:
    # Bytes that are not UTF-8, a byte-order mark and line endings must all come back as they were.
    path = home.memory_file(folder)
    with (
        files.explained(path),
        suppress(FileNotFoundError),
        open(path, encoding="utf-8", errors="surrogateescape", newline="") as file,
    ):
        return file.read()
    return ""


def _zone_line(memory: str) -> re.Match[str] | None:
    for line in re.finditer(_ZONE_LINE, memory):
        with suppress(CronproError):
            zones.find(line["zone"])
            return line
    return None


def remember_zone(folder: str, label: str) -> None:
    memory = _memory(folder)
    if line := _zone_line(memory):
        memory = memory[: line.end("lead")] + label + memory[line.end() :]
    else:
        newline = "\r\n" if "\r\n" in memory else "\n"
        memory += f"{newline if memory and not memory.endswith(chr(10)) else ''}Timezone: {label}{newline}"
    path = os.path.realpath(home.memory_file(folder))
    mode = os.stat(path).st_mode & 0o777 if os.path.exists(path) else 0o600
    files.write(path, memory.encode(errors="surrogateescape"), mode)
