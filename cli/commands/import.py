import os
import sys
from argparse import ArgumentParser, BooleanOptionalAction

from cronpro.cli import prompts
from cronpro.cli.call import Call, Declined
from cronpro.cli.help import Help
from cronpro.cli.screens import imports, messages
from cronpro.core.errors import CronproError, Text
from cronpro.core.exchange import debian_cron, formats, importing, mailed_output
from cronpro.core.exchange.incoming import LARGEST_IMPORT
from cronpro.core.exchange.replies import Imported
from cronpro.core.schedule import values

EXAMPLES = (
    "import crontab.txt",
    "import - --yes --timezone UTC < crontab.txt",
    "import jobs.toml --prune",
    "import ~/.hermes/cron/jobs.json",
)

draw = imports.outcome


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "file",
        metavar="FILE",
        help=Help(
            "a crontab, a TOML or JSON export, or the jobs of OpenClaw, Hermes or nanobot;"
            " - for standard input",
            "crontab、TOML 或 JSON 导出文件，或 OpenClaw、Hermes、nanobot 的任务文件；- 表示从标准输入读取",
        ),
    )
    add("-y", "--yes", action="store_true", help=Help("save without asking", "直接保存，不再询问"))
    add(
        "--prune",
        action="store_true",
        help=Help("archive the jobs that this file no longer has", "归档这份文件里已经没有的任务"),
    )
    add(
        "--timezone",
        metavar="ZONE",
        help=Help(
            "the zone of jobs that name none",
            "没有写时区的任务所用的时区",
        ),
    )
    add(
        "--system",
        action=BooleanOptionalAction,
        help=Help("each line names a user, as in /etc/crontab", "每行都带用户名，如 /etc/crontab"),
    )
    add(
        "--send-output",
        action="store_true",
        help=Help(
            "send what cron would have mailed to where reminders go",
            "把 cron 原本会邮寄的输出发到接收提醒的地方",
        ),
    )
    add(
        "--debian",
        action=BooleanOptionalAction,
        help=Help(
            "read the crontab as Debian's and Ubuntu's cron does",
            "按 Debian 和 Ubuntu 的 cron 来理解 crontab",
        ),
    )


def _content(path: str) -> bytes:
    """One byte past the limit is enough to refuse it."""
    if path == "-":
        if sys.stdin.isatty():
            raise values.usage(
                "Pipe a file in, as in: crontab -l | cronpro import -",
                "请用管道传入内容，例如：crontab -l | cronpro import -",
            )
        return sys.stdin.buffer.read(LARGEST_IMPORT + 1)
    try:
        with open(path, "rb") as file:
            return file.read(LARGEST_IMPORT + 1)
    except OSError as error:
        message = Text(f"Cannot read {path}: {error.strerror}.", f"无法读取 {path}：{error.strerror}。")
        raise CronproError("bad_file", message) from None


def _origin(path: str) -> tuple[bool | None, bool | None]:
    """What a crontab's place tells: that it has a user column, and that Debian's cron ran it."""
    try:
        full = os.path.abspath(path)
    except FileNotFoundError:  # The current folder is gone.
        full = path
    is_system = full == "/etc/crontab" or os.path.dirname(full) == "/etc/cron.d"
    # A pipe, as from `crontab -l`, is taken to be this machine's.
    is_local = is_system or path == "-" or full.startswith("/var/spool/cron/")
    return is_system or None, (is_local and debian_cron.is_installed()) or None


def run(call: Call) -> Imported:
    given = call.options
    content = _content(given.file)
    system, debian = _origin(given.file)
    source = formats.Source(
        content,
        os.path.realpath(given.file) if given.file != "-" and os.path.isfile(given.file) else None,
        given.timezone,
        system if given.system is None else given.system,
        debian if given.debian is None else given.debian,
        given.prune,
    )
    incoming = formats.read(call.engine, source, call.read_schedule)
    if given.send_output:
        incoming = mailed_output.sending_output(incoming)
    if given.yes:
        return importing.save(call.engine, incoming)
    shown = importing.preview(call.engine, incoming)
    if shown["status"] == "ok" or call.as_json or not prompts.reach_keyboard():
        return shown
    screen = call.screen()
    tally = imports.contents(screen, shown)
    messages.notices(screen, shown["notices"])
    screen.gap()
    screen.flush()
    if not prompts.agrees(imports.prompt(screen, shown, tally)):
        raise Declined
    call.previewed = True
    saved = importing.save(call.engine, incoming)
    unheard = [notice for notice in saved["notices"] if notice not in shown["notices"]]
    return {**saved, "notices": unheard}
