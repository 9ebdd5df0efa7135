from argparse import ArgumentParser

from cronpro.cli.call import Call
from cronpro.cli.screens.screen import Screen
from cronpro.core import words
from cronpro.core.views import Json

EXAMPLES = ("restore", "restore --list", "restore backups/jobs-20300718T072500Z.json")


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="default: the last good copy if the store is unreadable, or else the newest backup",
    )
    parser.add_argument("--list", action="store_true", help="only list the backups, newest first")


def run(call: Call) -> Json:
    if call.options.list:
        return {"backups": call.scheduler.store.backups()}
    return call.scheduler.restore(call.options.file)._asdict()


def draw(screen: Screen, reply: Json) -> None:
    t = screen.t
    if "backups" in reply:
        for line in reply["backups"] or [t("No backups.", "没有备份。")]:
            screen.line(line)
        return
    count = reply["jobs"]
    screen.line(
        ("✓ ", "green"),
        t(f"Restored {words.counted(count, 'job')} from ", f"已恢复 {count:,} 个任务，来源："),
        reply["source"],
    )
    if reply["replaced"]:
        screen.line(t("  The file that was there is kept as ", "  原文件保留在 "), reply["replaced"])
