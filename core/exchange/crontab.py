"""A crontab as jobs that behave as its lines did under cron."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from functools import cache
from getpass import getuser
from io import StringIO

from cronpro.core import progress
from cronpro.core.errors import CronproError, Text
from cronpro.core.exchange import cron_lines, cron_users, crontab_notes, debian_cron
from cronpro.core.exchange.cron_lines import fault
from cronpro.core.exchange.incoming import LARGEST_IMPORT, MOST_FAULTS, Entry, Incoming, LeftOut, refusal
from cronpro.core.jobs import names
from cronpro.core.jobs.model import LONGEST_TASK, MOST_JOBS, Exec, JobSpec, Policy
from cronpro.core.schedule import fires, zones
from cronpro.core.schedule.model import Cron, Schedule
from cronpro.core.store.settings import detected_zone

# Each job holds its own copy of the variables above it.
_MOST_VARIABLE_TEXT = 5 * LARGEST_IMPORT
_CRONTAB_LINE = re.compile(r"\s*(?:-?[@＠*＊~]|-?\d[\d,/~-]*\s+[\d*＊~]|[^\s=<]+\s*=)")
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")
# A line is checked as it is read. pydantic's own note of the fields given would double its job's size.
_NONE_NOTED: set[str] = set()

_REBOOT = Text(
    "cronpro has no @reboot. Leave this line with cron.", "cronpro 不支持 @reboot，请把这一行留在 cron 里。"
)
_NEVER = Text("It can never fire.", "它永远不会触发。")


class _Reader:
    """Variables apply to the lines below them."""

    def __init__(self, timezone: str | None, system: bool | None, debian: bool, now: float) -> None:
        self.found = Incoming("crontab")
        self.uses_default_zone = False
        self.lines_to_note: dict[str, list[int]] = defaultdict(list)
        self._timezone, self._system, self._debian, self._now = timezone, system, debian, now
        # cron never times out, retries, catches up or pauses a line.
        self._policy = Policy(timeout=None, max_retries=0, catch_up="skip", circuit_breaker=0)
        self._home = os.path.expanduser("~")
        self._variables: dict[str, str] = {}
        self._variable_text = self._copied_text = 0
        self._cron_zone: str | None = None
        self._schedule = cache(self._schedule_if_it_fires)

    def take(self, number: int, text: str) -> None:
        if _NOT_TEXT.search(text):
            raise fault(
                "It is not UTF-8 text. Save the file as UTF-8.", "不是 UTF-8 文本，请把文件另存为 UTF-8。"
            )
        if len(text) > LONGEST_TASK:
            raise fault(f"It is over {LONGEST_TASK:,} characters.", f"超过了 {LONGEST_TASK:,} 个字符。")
        if variable := cron_lines.variable(text):
            self._set(number, *variable)
        elif reason := self._add(number, cron_lines.job(text)):
            self.found.left_out.append(LeftOut(number, text.rstrip(), reason))
        lines = len(self.found.entries) + len(self.found.left_out)
        if lines > MOST_JOBS or self._copied_text > _MOST_VARIABLE_TEXT:
            message = Text(
                f"The crontab has over {MOST_JOBS:,} jobs, or over 50 MB of variables across them.",
                f"这份 crontab 的任务超过 {MOST_JOBS:,} 个，或各任务的变量合计超过 50 MB。",
            )
            raise refusal([message])

    def _set(self, number: int, name: str, value: str) -> None:
        if debian_cron.value(value) != value:
            self.lines_to_note["debian_value"].append(number)
            value = debian_cron.value(value) if self._debian else value
        if name == "CRON_TZ" and value:
            self.lines_to_note["debian_cron_tz"].append(number)
        if name == "CRON_TZ" and not self._debian:
            self._cron_zone = _zone(value) if value else None
        elif name != "LOGNAME":
            replaced = len(name) + len(self._variables[name]) if name in self._variables else 0
            self._variable_text += len(name) + len(value) - replaced
            self._variables[name] = value
        if value and name in crontab_notes.FOR_VARIABLE:
            self.found.notes[name.lower()] = crontab_notes.FOR_VARIABLE[name]

    def _add(self, number: int, line: cron_lines.Line) -> Text | None:
        """Adds the line's job, or says why it is left out."""
        user, rest = self._user_and_command(line.rest)
        if line.timing == "@reboot":
            return _REBOOT
        expression = self._expression(number, line)
        command, stdin = self._command_and_input(number, rest)
        if not command:
            raise fault("It has no command.", "缺少命令。")
        if user and user != getuser():
            return Text(
                f"It runs as {user}, and cronpro runs commands as you. Import it as that user.",
                f"它以 {user} 的身份执行，而 cronpro 以你的身份执行命令。请用该用户导入。",
            )
        schedule = expression and self._schedule(expression, self._zone_in_force())
        if not schedule:
            return _NEVER
        self._copied_text += self._variable_text + 16 * len(self._variables)
        folder = self._variables.get("HOME") or self._home
        work = Exec.model_construct(
            _NONE_NOTED, command=command, folder=folder, environment=dict(self._variables), stdin=stdin
        )
        spec = JobSpec.model_construct(
            _NONE_NOTED,
            name=names.for_command(command),
            kind="exec",
            task=command,
            schedule=schedule,
            exec=work,
            policy=self._policy,
        )
        self.found.entries.append(Entry(spec, number))
        return None

    def _expression(self, number: int, line: cron_lines.Line) -> str | None:
        if (on_debian := debian_cron.timing(line.timing)) != line.timing:
            self.lines_to_note["debian_suffix" if re.search("[#~]", line.timing) else "debian_range"].append(
                number
            )
            if self._debian:
                return on_debian and cron_lines.expression(on_debian)
        if (timing := cron_lines.without_chance(line)) != line.timing:
            self.found.notes["random"] = crontab_notes.RANDOM
        return cron_lines.expression(timing)

    def _command_and_input(self, number: int, text: str) -> tuple[str, str]:
        command, stdin = cron_lines.command_and_input(text)
        if (on_debian := debian_cron.command(command)) != command:
            self.lines_to_note["debian_backslash"].append(number)
            command = on_debian if self._debian else command
        if stdin is not None and cron_lines.is_cut_by_mistake(command, stdin):
            self.lines_to_note["cut_at_percent"].append(number)
        return command, stdin or ""

    def _user_and_command(self, rest: str) -> tuple[str | None, str]:
        first, *others = rest.split(maxsplit=1)
        if self._system:
            return first, "".join(others)
        path = self._variables.get("PATH")
        if self._system is None and others and cron_users.seems_a_user(first, others[0].split()[0], path):
            raise fault(
                f"{first} looks like a user, as in /etc/crontab. If so, add --system; if not, --no-system.",
                f"{first} 像是 /etc/crontab 里的用户名。如果是，请加 --system；否则请加 --no-system。",
            )
        return None, rest

    def _zone_in_force(self) -> str:
        if self._cron_zone:
            return self._cron_zone
        if self._timezone is None:
            machine = detected_zone()
            raise CronproError(
                "no_timezone",
                Text("No time zone is locked yet.", "还没有锁定时区。"),
                Text(
                    f"Lock yours with `cronpro timezone`, or add --timezone. cron here uses {machine}.",
                    f"请先用 `cronpro timezone` 锁定时区，或加上 --timezone。本机的 cron 使用 {machine}。",
                ),
            )
        self.uses_default_zone = True
        return self._timezone

    def _schedule_if_it_fires(self, expression: str, timezone: str) -> Schedule | None:
        schedule = Schedule(timezone=timezone, rules=(Cron(expression=expression),))
        # A date that never comes was caught on reading. Only a date together with a weekday needs a search.
        plain = "*" in expression.split()[2::2]
        return schedule if plain or fires.next_stamp(schedule, self._now) is not None else None


def read(
    text: str,
    *,
    timezone: str | None,
    locked: str | None,
    system: bool | None,
    now: float,
    debian: bool | None = None,
) -> Incoming:
    """One line that cron would refuse refuses the file.

    `system` says whether there is a user column, and `debian` whether Debian's cron ran it.
    None leaves that to the text.
    """
    _refuse_other_formats(text)
    debian = debian_cron.wrote(text) if debian is None else debian
    reader = _Reader(timezone or locked, system, debian, now)
    # The lines that share a cause share one message.
    faults: dict[Text, list[int]] = defaultdict(list)
    for number, line in enumerate(
        progress.over(StringIO(text, newline=None).readlines(), progress.READING), 1
    ):
        line = line.lstrip().removesuffix("\n")
        if not line or line.startswith("#"):
            continue
        try:
            reader.take(number, line)
        except CronproError as error:
            if error.code in ("no_timezone", "bad_import"):
                raise
            faults[error.with_flags[0]].append(number)
            if len(faults) == MOST_FAULTS:
                break
    if faults:
        causes = [Text(cause.en[:200], cause.zh[:200]) for cause in faults]
        unchecked = [Text("The rest was not checked.", "其余各行尚未检查。")] * (len(faults) == MOST_FAULTS)
        raise refusal([*map(crontab_notes.on_lines, faults.values(), causes), *unchecked])
    notes = reader.found.notes
    if reader.uses_default_zone and not timezone and (machine := detected_zone()) != locked:
        notes["machine_zone"] = crontab_notes.machine_zone(locked, machine)
    for code, numbers in reader.lines_to_note.items():
        notes[code] = crontab_notes.on_lines(numbers, crontab_notes.for_code(code, debian))
    if reader.found.entries:
        notes["cron_still_runs"] = crontab_notes.STILL_RUNNING
    return reader.found


def _zone(name: str) -> str:
    if re.search(r"[+-]\d", name) and not name.startswith("Etc/"):
        raise fault(
            f"To cron, the sign in CRON_TZ={name} counts westwards. Name a zone, such as Asia/Shanghai.",
            f"cron 把 CRON_TZ={name} 的正负号按向西计算。请改用 Asia/Shanghai 这样的时区名。",
        )
    # To cron, EST is the database's zone of that name, and not New York.
    with suppress(CronproError):
        zones.zone(name)
        return name
    return zones.find(name)


def _refuse_other_formats(text: str) -> None:
    hint = Text("`cronpro import --help` says what it takes.", "可导入的格式见 `cronpro import --help`。")
    if text.lstrip()[:15].upper() == "BEGIN:VCALENDAR":
        cause = Text(
            "This is a calendar file, which is for a calendar app. To move jobs, use `export --format json`.",
            "这是日历文件，供日历应用使用。要迁移任务，请用 `export --format json`。",
        )
        raise refusal([cause], hint)
    if "\0" in text[:4]:
        raise refusal(
            [Text("The file is not UTF-8 text. Save it as UTF-8.", "文件不是 UTF-8 文本，请另存为 UTF-8。")]
        )
    lines = [line for line in text.splitlines() if line.strip() and not line.lstrip().startswith("#")]
    if len(lines) > 1 and not any(map(_CRONTAB_LINE.match, lines)):
        cause = Text(
            "This is not a crontab, whose lines start with time fields, nor JSON, which starts with {.",
            "这既不是 crontab（各行以时间字段开头），也不是 JSON（以 { 开头）。",
        )
        raise refusal([cause], hint)
