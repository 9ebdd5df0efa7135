import pytest

from harness import process


@pytest.mark.parametrize(
    ("present", "expected"),
    [([], [".agents"]), ([".claude"], [".claude"]), ([".claude", ".agents"], [".agents", ".claude"])],
)
def test_the_skill_goes_where_the_agents_are(home, present, expected):
    for name in present:
        (home / name).mkdir()
    assert process("skill", "install").returncode == 0
    assert sorted(home.rglob("SKILL.md")) == [home / name / "skills/cronpro/SKILL.md" for name in expected]


def test_a_skill_that_was_edited_is_kept(unset, tmp_path):
    path = tmp_path / "cronpro" / "SKILL.md"
    assert unset("skill install --dir", str(tmp_path))["installed"] == [str(path)]
    path.write_text("mine")
    (kept,) = unset("skill install --dir", str(path.parent))["kept"]
    assert (path.parent / kept).read_text() == "mine"
    assert path.read_text("utf-8").startswith("---\nname: cronpro\n")
    assert unset("skill install --dir", str(tmp_path))["kept"] == []
