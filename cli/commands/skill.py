import os
from argparse import ArgumentParser
from importlib.resources import files
from itertools import count
from pathlib import Path

from cronpro.cli.call import Call
from cronpro.cli.screens.screen import Screen
from cronpro.core.store.files import explained
from cronpro.core.views import Json

EXAMPLES = ("skill install", "skill install --dir .claude/skills")


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action", type=str.lower, choices=("install",), help="copy SKILL.md to where agents look"
    )
    parser.add_argument(
        "--dir", metavar="DIR", help="a folder of skills (default: ~/.claude/skills or ~/.agents/skills)"
    )


def _folders(given: str | None) -> list[Path]:
    """The skill's own folder must bear its name."""
    if given:
        folder = Path(os.path.abspath(os.path.expanduser(given)))
        return [folder if folder.name == "cronpro" else folder / "cronpro"]
    known = [Path.home() / ".claude", Path.home() / ".agents"]
    return [agent / "skills" / "cronpro" for agent in list(filter(Path.is_dir, known)) or known[-1:]]


def run(call: Call) -> Json:
    skill = files("cronpro").joinpath("SKILL.md").read_bytes()
    installed, kept = [], []
    for folder in _folders(call.options.dir):
        path = folder / "SKILL.md"
        with explained(str(path)):
            folder.mkdir(parents=True, exist_ok=True)
            if path.is_file() and path.read_bytes() != skill:
                copies = (folder / f"SKILL.md.{number}.bak" for number in count(1))
                kept.append(str(path.rename(next(copy for copy in copies if not copy.exists()))))
            path.write_bytes(skill)
        installed.append(str(path))
    return {"installed": installed, "kept": kept}


def draw(screen: Screen, reply: Json) -> None:
    for path in reply["installed"]:
        screen.line(("✓ ", "green"), screen.t("Installed ", "已安装 "), path)
    for path in reply["kept"]:
        screen.line(screen.t("  The file that was there is kept as ", "  原文件保留在 "), path)
