"""Job names: short, unique, and typeable without quotes."""

import re
from collections.abc import Iterable
from unicodedata import normalize

from cronpro.core import han, progress
from cronpro.core.errors import CronproError, Language, Text

LONGEST_NAME = 64
_LONGEST_DERIVED = 24
_MOST_HAN = 8
_SMALL_WORDS = (
    "an?|the|my|our|your|his|her|their|its?|me|us|i|we|to|of|for|and|or|in|on|at|with|about|that|this|is|are"
    "|be|if|please|some|all|from|by|up"
)
_CHINESE_FILLER = "^(?:请(?![假客求教])|帮我|给我|记得|把|我要|该)+|一下|我的|[了吧啊呀哦]$"


def folded(name: str) -> str:
    """Names that differ only in letter case or width are the same name."""
    return normalize("NFKC", name).strip().casefold()


def checked(name: str) -> str:
    name = normalize("NFKC", name).strip()
    if not name or len(name) > LONGEST_NAME or not name.isprintable() or name.startswith("-"):
        raise CronproError(
            "usage",
            Text(f"--name cannot be {name[:70]!r}.", f"--name 不能是 {name[:70]!r}。"),
            Text(
                f"Use 1 to {LONGEST_NAME} printable characters that do not start with a dash.",
                f"请用 1 到 {LONGEST_NAME} 个可见字符，且不以短横线开头。",
            ),
        )
    return name


def for_task(task: str, language: Language) -> str:
    """The task's first few telling words: send-report, 检查收件箱."""
    text = re.sub(r"https?://(?:www\.)?|['’]s\b|['’]", "", folded(task[:300]))
    words = [word if word.isascii() else re.sub(_CHINESE_FILLER, "", word) for word in han.words_in(text)]
    words = [word for word in words if word]
    name = ""
    for word in ([word for word in words if not re.fullmatch(_SMALL_WORDS, word)] or words)[:3]:
        if han.count(word) > _MOST_HAN:
            # Most Chinese words have two characters, so an even cut without 的 seldom splits one.
            word = word.replace("的", "") or word
            word = word if len(word) <= _MOST_HAN + 2 else word[:_MOST_HAN]
        word = word[:_LONGEST_DERIVED]
        joined = f"{name}-{word}" if name else word
        wide = han.count(joined)
        if name and (len(joined) + wide > _LONGEST_DERIVED or wide > _MOST_HAN):
            break
        name = joined
    return name or (Text("job", "任务") if task else Text("alarm", "闹钟")).in_(language)


def for_command(command: str) -> str:
    """Its program alone. Names reach calendars and phones, and the rest of a command may be secret."""
    # Its patterns take a while to compile, and every command loads this module.
    from cronpro.core.jobs import shell

    words = re.findall(r"[^\W_]+", folded(shell.program(command) or ""))
    return "-".join(words)[:_LONGEST_DERIVED].rstrip("-") or "command"


def shareable(name: str, command: str) -> str:
    """A name that only spells out its command's first words gives way to the program's."""
    spelled = re.fullmatch(rf"{re.escape(for_task(command, 'en'))}(-\d+)?", name)
    return for_command(command) + (spelled[1] or "") if spelled else name


def nearest(typed: str, known: Iterable[str]) -> list[str]:
    from difflib import get_close_matches

    wanted, spellings = folded(typed)[:LONGEST_NAME], {folded(name): name for name in known}
    holding = [name for name in spellings if wanted and wanted in name][:3]
    close = holding or get_close_matches(wanted, progress.over(spellings, progress.CHECKING), cutoff=0.5)
    return [spellings[name] for name in close]


def quoted(name: str) -> str:
    """The name as one word of a command that a message suggests."""
    from shlex import quote

    return name if re.fullmatch(r"[\w.-]+", name) else quote(name)
