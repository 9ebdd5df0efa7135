from argparse import ArgumentParser

from cronpro.cli.call import Call
from cronpro.cli.screens.screen import Screen
from cronpro.core import values
from cronpro.core.store import settings
from cronpro.core.views import Json

EXAMPLES = ("config", "config language zh", "config holidays US", "config holidays --unset")


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("key", nargs="?", type=str.lower, choices=settings.READERS, help="the setting")
    parser.add_argument("value", nargs="?", metavar="VALUE", help="its new value")
    parser.add_argument("--unset", action="store_true", help="put the setting back to its default")


def run(call: Call) -> Json:
    key, value = call.options.key, call.options.value
    if call.options.unset and (key is None or value is not None):
        raise values.usage("--unset takes a setting, and no value.", "--unset 需要设置项的名称，且不带值。")
    if value is not None or call.options.unset:
        call.scheduler.configure(key, value)
    known = call.scheduler.settings()
    call.language = known.spoken
    shown = {name: getattr(known, name) for name in ([key] if key else settings.READERS)}
    return {"config": shown, "folder": call.scheduler.folder}


def draw(screen: Screen, reply: Json) -> None:
    unset = (screen.t("not set", "未设置"), "dim")
    screen.fields([(name, value or unset) for name, value in reply["config"].items()])
    if len(reply["config"]) > 1:
        screen.gap()
        screen.line((screen.t("Stored in ", "存放于 ") + reply["folder"], "dim"))
