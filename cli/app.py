"""Reads the command line, runs one command, and prints its reply as JSON or as a screen."""

import argparse
from contextlib import nullcontext, suppress
from typing import NoReturn, cast

from cronpro.cli import meter, output, streams, table
from cronpro.cli.call import Call, Declined, decodable
from cronpro.cli.help import ChineseFormatter, Formatter, Help, usage
from cronpro.core.errors import CronproError, Text
from cronpro.core.jobs import names
from cronpro.core.operations.replies.messages import Envelope, Failure, finished
from cronpro.core.schedule import values

_EXIT_CODES = {"ok": 0, "error": 1, "declined": 1, "ask": 3, "confirm": 3}
_USAGE_ERROR = 2
_WHOSE = Help("keep to this person's jobs (default: $CRONPRO_FOR)", "只限此人的任务（默认 $CRONPRO_FOR）")
_FOR = {
    "add": Help("whose job it is (default: $CRONPRO_FOR)", "任务属于谁（默认 $CRONPRO_FOR）"),
    "edit": Help("give the job to this person, or to nobody", "把任务转给此人；nobody 表示不属于任何人"),
    "claim": Help(
        "take this person's jobs, or everyone's with '*' (default: $CRONPRO_FOR, or else nobody's)",
        "取走此人的任务；'*' 表示所有人的（默认 $CRONPRO_FOR；未设置则只取不属于任何人的）",
    ),
    "config": Help("with notify: this person's own URLs", "用于 notify：此人自己的通知地址"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        hint = Text(f"See `{self.prog} --help`.", f"用法见 `{self.prog} --help`。")
        raise values.usage(f"{message[:1].upper()}{message[1:]}.", f"参数有误：{message}。", hint)

    def print_help(self, file: object = None) -> None:
        """argparse's own hides a failure to write."""
        print(self.format_help(), end="")


def parser_for(name: str, call: Call) -> argparse.ArgumentParser:
    command = table.load(name)
    parser = _Parser(
        prog=f"cronpro {name}",
        description=table.COMMANDS[name].in_(call.language),
        epilog="\n  cronpro ".join([Text("examples:", "示例:").in_(call.language), *command.EXAMPLES]),
        formatter_class=ChineseFormatter if call.language == "zh" else Formatter,
        allow_abbrev=False,
    )
    command.arguments(parser)
    if name not in table.FOR_NO_ONE:
        role = "recipient" if name == "edit" else "caller"
        parser.add_argument("--for", dest=role, metavar="WHO", help=_FOR.get(name, _WHOSE))
        parser.set_defaults(caller=None)
    parser.add_argument(
        "--json", action="store_true", help=Help("print one JSON object", "输出一个 JSON 对象")
    )
    parser.usage = usage(parser)
    return parser


def run(arguments: list[str]) -> int:
    streams.use_utf8()
    flags = arguments[: arguments.index("--")] if "--" in arguments else arguments
    call = Call(as_json="--json" in flags)
    name, *rest = [*(word for word in flags if word != "--json"), *arguments[len(flags) :]] or ["--help"]
    if name == "help":
        name, rest = (rest[0], ["--help"]) if rest else ("--help", [])
    if name in ("-h", "--help", "-V", "--version"):
        return _about(call, version=name in ("-V", "--version"))
    # Whatever reads JSON may be reading a terminal's standard error with it.
    with nullcontext() if call.as_json else meter.showing(lambda: call.language):
        return _command(call, name, rest)


def _command(call: Call, name: str, rest: list[str]) -> int:
    try:
        if name not in table.COMMANDS:
            raise _unknown_command(name)
        call.options = parser_for(name, call).parse_intermixed_args(list(map(decodable, rest)))
        outcome = table.load(name).run(call)
    except CronproError as error:
        outcome = call.failure(error)
    except Declined:
        outcome = {"status": "declined"}
    if outcome is None:
        return _EXIT_CODES["ok"]
    reply = finished(outcome, call.engine.take_notices() if call.uses_store else (), call.language)
    try:
        output.print_json(reply) if call.as_json else _draw(call, name, reply)
    except (OSError, KeyboardInterrupt):
        _rescue_notices(call, reply)
        raise
    if call.exit_status:
        return call.exit_status
    return _USAGE_ERROR if outcome.get("code") == "usage" else _EXIT_CODES[reply["status"]]


def _draw(call: Call, name: str, reply: Envelope) -> None:
    from cronpro.cli.screens import messages

    screen = call.screen(for_error=call.printed_document or reply["status"] == "error")
    if reply["status"] == "error":
        messages.error(screen, cast(Failure, reply))
    elif reply["status"] == "declined":
        screen.line(screen.t("Nothing was changed.", "未做任何更改。"))
    else:
        table.load(name).draw(screen, reply)
    messages.notices(screen, reply["notices"])
    screen.flush()


def _rescue_notices(call: Call, reply: Envelope) -> None:
    """The store gives each notice once, so those of a reply that was not written go to standard error."""
    from cronpro.cli.screens import messages

    screen = call.screen(for_error=True)
    messages.notices(screen, reply["notices"])
    screen.flush()


def report_io_error(error: OSError) -> int:
    """Says why on standard error. A reader that has left, as `head` does, needs no comment."""
    from cronpro.cli.screens import messages

    if not isinstance(error, BrokenPipeError):
        call = Call(as_json=False)
        with suppress(OSError):
            screen = call.screen(for_error=True)
            messages.error(screen, call.failure(_io_failure(error)))
            screen.flush()
    return _EXIT_CODES["error"]


def _io_failure(error: OSError) -> CronproError:
    # Only asking for the current folder fails so: every other call names its file.
    if isinstance(error, FileNotFoundError) and not error.filename:
        return CronproError("io", Text("The current folder no longer exists.", "当前目录已不存在。"))
    cause = error.strerror or error
    return CronproError(
        "io",
        Text(f"Input or output failed: {cause}.", f"读写失败：{cause}。"),
        Text("Any change that the command had made still stands.", "命令已做出的更改仍然有效。"),
    )


def _unknown_command(name: str) -> CronproError:
    close = ", ".join(names.nearest(name, table.COMMANDS))
    if name.lower() in ("cancel", "delete", "remove", "rm"):
        close = "archive"
    hint = (
        Text(f"Did you mean {close}?", f"是不是 {close}？")
        if close and " " not in name
        else Text(
            'See `cronpro --help`, or try: cronpro say "…"',
            '用法见 `cronpro --help`，或试试：cronpro say "…"',
        )
    )
    return values.usage(f"There is no command {name[:60]!r}.", f"没有 {name[:60]!r} 这个命令。", hint)


def _about(call: Call, version: bool) -> int:
    from importlib.metadata import version as version_of

    from cronpro.cli.screens import messages

    summaries = {name: summary.in_(call.language) for name, summary in table.COMMANDS.items()}
    if call.as_json:
        about = {"version": version_of("cronpro")} if version else {"commands": summaries}
        output.print_json({"status": "ok", **about, "notices": []})
    elif version:
        print("cronpro", version_of("cronpro"))
    else:
        screen = call.screen()
        messages.overview(screen, table.GROUPS)
        screen.flush()
    return _EXIT_CODES["ok"]
