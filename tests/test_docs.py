import re
import shlex
import shutil

import pytest
from skills_ref import validate

from cronpro.cli import app
from cronpro.cli.call import Call
from harness import ROOT


def test_the_skill_is_valid(tmp_path):
    folder = tmp_path / "cronpro"
    folder.mkdir()
    shutil.copy(ROOT / "SKILL.md", folder)
    assert validate(folder) == []


@pytest.mark.parametrize("page", ["SKILL.md", "README.md", "README.zh-CN.md", "docs/commands.md"])
def test_every_command_shown_is_one_that_exists(page):
    lines = re.findall(r"^(?:\$ )?cronpro (.*)", (ROOT / page).read_text("utf-8"), re.MULTILINE)
    assert lines
    for line in lines:
        name, *rest = shlex.split(line.partition(" <<")[0], comments=True)
        app.parser_for(name, Call(as_json=False)).parse_intermixed_args(rest)


def test_ci_runs_the_readme_test_command():
    (command,) = re.findall("^python3 .*pytest.*", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE)
    assert command in (ROOT / ".ci" / "run").read_text()
