"""Work that may take a while says so here. Only the command line listens, and only at a terminal."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

from cronpro.core.errors import Text

_T = TypeVar("_T")

READING = Text("Reading", "正在读取")
CHECKING = Text("Checking", "正在检查")
WORKING_OUT = Text("Working out times", "正在计算时间")
WRITING = Text("Writing", "正在写入")
DRAWING = Text("Drawing", "正在绘制")
WAITING = Text("Waiting for another cronpro", "正在等待另一个 cronpro")


class Stage:
    """`total` is 0 for work that cannot be counted."""

    def __init__(self, label: Text, total: int) -> None:
        self.label, self.total, self.done = label, total, 0


watcher: ContextVar[Callable[[Stage], AbstractContextManager[None]] | None]
watcher = ContextVar("watcher", default=None)


def stage(label: Text) -> AbstractContextManager[None]:
    """Print nothing and ask nothing within it."""
    watch = watcher.get()
    return watch(Stage(label, 0)) if watch else nullcontext()


def over(items: Collection[_T], label: Text) -> Iterable[_T]:
    """The items, as a stage that counts them."""
    if (watch := watcher.get()) is None:
        return items

    def counting(counted: Stage) -> Iterator[_T]:
        with watch(counted):
            for item in items:
                yield item
                counted.done += 1

    return counting(Stage(label, len(items)))
