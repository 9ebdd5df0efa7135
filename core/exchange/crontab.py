"""A crontab as jobs that behave as its lines did under cron."""

import os
import re
import shutil
import sys
from contextlib import suppress
from functools import cache, lru_cache
from getpass import getuser
from io import StringIO
from itertools import dropwhile, takewhile

from cronpro.core import fires, names, progress, zones
from cronpro.core.errors import CronproError, Text
from cronpro.core.exchange import cron_lines
from cronpro.core.exchange.cron_lines import fault
from cronpro.core.exchange.incoming import LARGEST_IMPORT, Entry, Incoming, LeftOut, refusal
from cronpro.core.jobs import LONGEST_TASK, MOST_JOBS, Exec, JobSpec, Policy
from cronpro.core.schedule import Cron, Schedule
from cronpro.core.store.settings import detected_zone

# Each job holds its own copy of the variables above it.
_MOST_VARIABLE_TEXT = 5 * LARGEST_IMPORT
_MOST_FAULTS = 20
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")
_BEFORE_THE_PROGRAM = re.compile(
    r"-.*|.*=.*|\d+[smh]?|.*\.lock|"
    r"(?:ba|z|da)?sh|python[\d.]*|php|perl|ruby|node|env|nice|nohup|sudo|exec|flock|timeout"
)

_STILL_RUNNING = Text(
    "cron will go on running the originals. Remove the imported ones (`crontab -e`), or each will run twice.",
    "cron 仍会继续执行原来的任务。请用 `crontab -e` 删除已导入的行，否则每个都会执行两次。",
)
_VARIABLE_NOTES = {
    "MAILTO": Text(
        "MAILTO is not followed: output goes to `cronpro history`, and a failure raises a notice.",
        "不会按 MAILTO 发邮件：输出记入 `cronpro history`，失败时会有通知。",
    ),
    "TZ": Text(
        "As under cron, TZ reaches the commands but does not move their times. CRON_TZ or --timezone does.",
        "与 cron 相同，TZ 只传给命令，不影响执行时间。要改时区请用 CRON_TZ 或 --timezone。",
    ),
    "RANDOM_DELAY": Text(
        "RANDOM_DELAY is not followed: commands start on time.", "RANDOM_DELAY 不生效，命令会准时执行。"
    ),
}
_REBOOT = Text(
    "cronpro has no @reboot. Leave this line with cron.", "cronpro 不支持 @reboot，请把这一行留在 cron 里。"
)
_NEVER = Text("It can never fire.", "它永远不会触发。")


class _Reader:
    """Variables apply to the lines below them."""

    def __init__(self, timezone: str | None, system: bool | None, now: float) -> None:
        self.found = Incoming("crontab")
        self.uses_default_zone = False
        self._timezone, self._system, self._now = timezone, system, now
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
            self._set(*variable)
        elif reason := self._add(number, cron_lines.job(text)):
            self.found.left_out.append(LeftOut(number, text.rstrip(), reason))
        lines = len(self.found.entries) + len(self.found.left_out)
        if lines > MOST_JOBS or self._copied_text > _MOST_VARIABLE_TEXT:
            message = Text(
                f"The crontab has over {MOST_JOBS:,} jobs, or over 50 MB of variables across them.",
                f"这份 crontab 的任务超过 {MOST_JOBS:,} 个，或各任务的变量合计超过 50 MB。",
            )
            raise refusal([message])

    def _set(self, name: str, value: str) -> None:
        if name == "CRON_TZ":
            self._cron_zone = _zone(value) if value else None
        elif name != "LOGNAME":
            replaced = len(name) + len(self._variables[name]) if name in self._variables else 0
            self._variable_text += len(name) + len(value) - replaced
            self._variables[name] = value
        if value and name in _VARIABLE_NOTES:
            self.found.notes[name.lower()] = _VARIABLE_NOTES[name]

    def _add(self, number: int, line: cron_lines.Line) -> Text | None:
        """Adds the line's job, or says why it is left out."""
        user, rest = self._user_and_command(line.rest)
        if line.timing == "@reboot":
            return _REBOOT
        timing = cron_lines.without_chance(line)
        expression = cron_lines.expression(timing)
        command, stdin = cron_lines.command_and_input(rest)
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
        if timing != line.timing:
            self.found.notes["random"] = Text(
                "Each ~ was replaced by one fixed value.", "每个 ~ 已换成一个固定的值。"
            )
        self._copied_text += self._variable_text + 16 * len(self._variables)
        folder = self._variables.get("HOME") or self._home
        spec = JobSpec(
            name=_name(command),
            kind="exec",
            task=command,
            schedule=schedule,
            exec=Exec(command=command, folder=folder, environment=self._variables, stdin=stdin),
            policy=self._policy,
        )
        self.found.entries.append(Entry(spec, number))
        return None

    def _user_and_command(self, rest: str) -> tuple[str | None, str]:
        first, *others = rest.split(maxsplit=1)
        if self._system:
            return first, "".join(others)
        if self._system is None and others and others[0][0] not in "-<>|&;" and _is_only_a_user(first):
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


def read(text: str, *, timezone: str | None, locked: str | None, system: bool | None, now: float) -> Incoming:
    """`system` says whether there is a user column. One line that cron would refuse refuses the file."""
    reader, faults = _Reader(timezone or locked, system, now), []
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
            cause = error.message
            faults.append(Text(f"Line {number}: {cause.en[:200]}", f"第 {number} 行：{cause.zh[:200]}"))
            if len(faults) == _MOST_FAULTS:
                faults.append(Text("The rest was not checked.", "其余各行尚未检查。"))
                break
    if faults:
        raise refusal(faults)
    notes = reader.found.notes
    if reader.uses_default_zone and not timezone and (machine := detected_zone()) != locked:
        notes["machine_zone"] = Text(
            f"Times are read in your zone, {locked}. cron on this machine reads them in {machine}:"
            f" to keep that, import with --timezone {machine}.",
            f"时间按你的时区 {locked} 理解。本机的 cron 使用 {machine}；"
            f"如要保持一致，导入时请加 --timezone {machine}。",
        )
    if reader.found.entries:
        notes["cron_still_runs"] = _STILL_RUNNING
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


@cache
def _users() -> set[str]:
    known = {"root", "www-data", "nobody"}
    if sys.platform != "win32":
        import pwd

        known.update(user.pw_name for user in pwd.getpwall())
    return known


def _is_only_a_user(word: str) -> bool:
    return word in _users() and shutil.which(word) is None


def _name(command: str) -> str:
    """After the script, and not its folder or interpreter: `cd /srv && python3 bin/backup.py` is backup."""
    steps = re.split(r"&&|\|\||;", command[:300])
    doing = next(
        (step for step in steps if step.split()[:1] not in (["cd"], ["test"], ["["], ["."])), command
    )
    words = [word.rpartition("/")[2] for word in re.split(r"\d?[<>|]", doing, maxsplit=1)[0].split()]
    program = list(dropwhile(_BEFORE_THE_PROGRAM.fullmatch, words))
    telling = takewhile(lambda word: not word.startswith("-"), program[:2])
    return _short_name(" ".join(re.sub(r"\.\w{1,4}$", "", word) for word in telling) or command)


@lru_cache(maxsize=4096)
def _short_name(words: str) -> str:
    return names.for_task(words, "en")
