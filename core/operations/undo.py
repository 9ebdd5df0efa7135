"""Taking back the latest change, and saying which that is."""

from collections.abc import Sequence
from typing import final

from typing_extensions import TypedDict

from cronpro.core.errors import Language, Text
from cronpro.core.lifecycle import notices
from cronpro.core.lifecycle.undo import TakenBack
from cronpro.core.operations.engine import Engine
from cronpro.core.operations.replies.jobs import JobView, Viewer
from cronpro.core.operations.replies.times import Timestamp, iso
from cronpro.core.store.undo_steps import Step

_ANY_CHANGE = Text("the change to {}", "对 {} 的修改")
_SUMMARIES = {
    "add": Text("adding {}", "添加 {}"),
    "import": Text("importing {}", "导入 {}"),
    "restore": Text("restoring {}", "从副本恢复 {}"),
    "pause": Text("pausing {}", "暂停 {}"),
    "resume": Text("resuming {}", "恢复 {}"),
    "archive": Text("archiving {}", "归档 {}"),
    "skip": Text("skipping {}", "跳过 {}"),
    "move": Text("moving one fire of {}", "对 {} 的单次改期"),
    "run": Text("running {} now", "立即执行 {}"),
    "snooze": Text("snoozing {}", "推迟 {}"),
    "ack": Text("acknowledging {}", "确认完成 {}"),
}


@final
class Undone(TypedDict):
    """`summary` names the change, and `jobs` are as they stand without it.

    It was too late for the jobs in `unchanged`: they have run since, or are gone.
    """

    step: str
    action: str
    made_at: Timestamp
    summary: str
    jobs: Sequence[JobView]
    unchanged: list[str]


def preview_undo(engine: Engine, language: Language | None = None) -> Undone:
    """What `undo_change` would do. Its `step` makes sure that this is what is then undone."""
    return _reply(engine.viewer(language), engine.undo_in(engine.rehearse()))


def undo_change(engine: Engine, step: str | None = None, language: Language | None = None) -> Undone:
    taken = engine.undo(step)
    return _reply(engine.viewer(language), taken)


def _summary(step: Step) -> Text:
    if step.zones:
        old, new = step.zones
        return Text(f"changing the zone from {old} to {new}", f"把时区从 {old} 改为 {new}")
    which, words = notices.some([job.name for job in step.jobs]), _SUMMARIES.get(step.action, _ANY_CHANGE)
    return Text(words.en.format(which.en), words.zh.format(which.zh))


def _reply(viewer: Viewer, taken: TakenBack) -> Undone:
    step = taken.step
    return {
        "step": step.id,
        "action": step.action,
        "made_at": iso(step.made_at, viewer.home),
        "summary": _summary(step).in_(viewer.language),
        "jobs": viewer.many(taken.jobs),
        "unchanged": taken.too_late,
    }
