"""settings.json: what `config` can set, and how each value is read as typed."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from unicodedata import normalize

from pydantic import ConfigDict, Field, field_validator

from cronpro.core.errors import CronproError, Language, Text
from cronpro.core.jobs import names, recipients
from cronpro.core.notify.urls import from_pasted, masked
from cronpro.core.schedule import calendars, values, words, zones
from cronpro.core.store import agent_memory, files, home
from cronpro.core.validation import Model, first_fault

FILE = "settings.json"

_MOST_AT_ONCE = 128


def _language(typed: str) -> str:
    word = normalize("NFKC", typed).strip().lower()
    if re.fullmatch(r"zh([-_].*)?|chinese|中文", word):
        return "zh"
    if re.fullmatch(r"en([-_].*)?|english|英文", word):
        return "en"
    message = Text(
        f"The language must be en or zh, not {typed!r}.", f"语言只能是 en 或 zh，不能是 {typed!r}。"
    )
    raise CronproError("unknown_language", message)


def _handler(typed: str) -> str:
    if not typed.strip():
        raise values.bad_value("The handler", typed, "~/bin/run-task")
    return typed.strip()


def _notify(typed: str) -> tuple[str, ...]:
    """One URL a line."""
    # It loads subprocess, which most commands do without.
    from cronpro.core.notify import targets

    urls = tuple(dict.fromkeys(from_pasted(line.strip()) for line in typed.splitlines() if line.strip()))
    if not urls:
        raise values.bad_value("notify", "", "ntfys://ntfy.sh/TOPIC, feishu://TOKEN")
    targets.check(urls)
    return urls


def _desktop(typed: str) -> bool:
    from pydantic import TypeAdapter

    try:
        return TypeAdapter(bool).validate_python(names.folded(typed))
    except ValueError:
        raise values.bad_value("desktop", typed, "on, off") from None


def _concurrency(typed: str) -> int:
    if not re.fullmatch(r"[0-9]{1,3}", word := names.folded(typed)) or not 1 <= int(word) <= _MOST_AT_ONCE:
        raise values.bad_value("concurrency", typed, f"1, 8, {_MOST_AT_ONCE}")
    return int(word)


# What `config` can set: a field of Settings, with the reader of its typed value.
READERS: dict[str, Callable[[str], object]] = {
    "timezone": zones.find,
    "language": _language,
    "holidays": calendars.find_calendar,
    "handler": _handler,
    "notify": _notify,
    "desktop": _desktop,
    "concurrency": _concurrency,
}


def known_key(typed: str) -> str:
    if (key := names.folded(typed)) not in READERS:
        raise values.bad_value("The setting", masked(typed) if "/" in typed else typed, ", ".join(READERS))
    return key


class Settings(Model):
    """Keys that a later version wrote are kept."""

    model_config = ConfigDict(extra="allow")

    timezone: str | None = None
    language: Language | None = None
    holidays: str | None = None
    handler: str | None = None
    notify: tuple[str, ...] = Field(default=(), repr=False)
    # Each recipient's own URLs, by `recipients.key`.
    notify_for: dict[str, tuple[str, ...]] = Field(default_factory=dict, repr=False)
    desktop: bool = True
    concurrency: int = Field(default=16, ge=1, le=_MOST_AT_ONCE)

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        try:
            return name and zones.find(name)
        except CronproError as error:
            raise ValueError(str(error)) from None

    def shown(self) -> dict[str, object]:
        """What `config` can set, with no token in it."""
        shown = {key: getattr(self, key) for key in READERS} | {"notify": list(map(masked, self.notify))}
        return shown | {f"notify for {who}": list(map(masked, urls)) for who, urls in self.notify_for.items()}

    def of(self, recipient: str | None) -> "Settings":
        """As they apply to a recipient, whose words go to their own URLs and nowhere else."""
        if not (key := recipients.key(recipient)):
            return self
        own = {"notify": self.notify_for.get(key, ()), "notify_for": {}, "desktop": False}
        return self.model_copy(update=own)

    @property
    def spoken(self) -> Language:
        return "zh" if home.speaks_chinese(self.language) else "en"


def _stored(folder: str) -> Settings:
    path = os.path.join(folder, FILE)
    content = files.read(path)
    try:
        return Settings.model_construct() if content is None else Settings.model_validate_json(content)
    except ValueError as error:
        cause = first_fault(error)
        raise CronproError(
            "bad_settings",
            Text(f"Cannot read {path}: {cause}.", f"无法读取 {path}：{cause}。"),
            Text(
                "Correct the file, or delete it and set the zone again.",
                "请修正该文件，或删除后重新设置时区。",
            ),
        ) from None


def load(folder: str) -> Settings:
    """Where no zone is locked yet, a zone line in MEMORY.md counts as the lock."""
    settings = _stored(folder)
    if settings.timezone is None and (zone := agent_memory.zone(folder)):
        return settings.model_copy(update={"timezone": zone})
    return settings


def change(folder: str, key: str, value: object, now: float, recipient: str | None = None) -> None:
    """Only `notify` can differ by recipient."""
    with files.locked(folder):
        settings = _stored(folder)
        value = Settings.model_fields[key].default if value is None else value
        if key == "notify" and recipient:
            everyone = {**settings.notify_for, recipients.key(recipient): value}
            key, value = "notify_for", {who: urls for who, urls in everyone.items() if urls}
        settings = settings.model_copy(update={key: value})
        if key == "timezone":
            agent_memory.remember_zone(folder, words.zone_label(str(value), now))
        content = settings.model_dump_json(indent=2, exclude_defaults=True)
        files.write(os.path.join(folder, FILE), f"{content}\n".encode())


def detected_zone() -> str:
    """The machine's zone. It is only a guess at the user's."""
    import warnings

    from tzlocal import get_localzone_name

    with warnings.catch_warnings(action="ignore"), suppress(LookupError, ValueError, OSError, CronproError):
        return zones.find((get_localzone_name() or "UTC").replace("Etc/UTC", "UTC"))
    return "UTC"
