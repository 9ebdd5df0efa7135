"""One line of progress on standard error, for a command that is taking long."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from cronpro.core import progress
from cronpro.core.errors import Language

_PATIENCE = 0.7
_REDRAW = 0.1
# After a longer gap between stages, such as a prompt, the wait is counted afresh.
_PAUSE = 0.7


class _Meter:
    def __init__(self, language: Callable[[], Language]) -> None:
        self._language = language
        self._stages: list[progress.Stage] = []
        self._began = self._ended = time.monotonic()

    @contextmanager
    def __call__(self, stage: progress.Stage) -> Iterator[None]:
        """The innermost stage is shown. The line is gone by the time that the outermost ends."""
        self._stages.append(stage)
        finished, drawer = Event(), None
        if len(self._stages) == 1:
            if time.monotonic() - self._ended > _PAUSE:
                self._began = time.monotonic()
            drawer = Thread(target=self._draw, args=(finished,), daemon=True)
            drawer.start()
        try:
            yield
        finally:
            self._stages.remove(stage)
            if drawer:
                finished.set()
                drawer.join()
                self._ended = time.monotonic()

    def _draw(self, finished: Event) -> None:
        # A stage that is over at once would only flicker.
        wait, width = max(self._began + _PATIENCE - time.monotonic(), _REDRAW), 0
        with suppress(OSError):
            while not finished.wait(wait):
                for stage in self._stages[-1:]:
                    seconds = time.monotonic() - self._began
                    amount = f"{stage.done:,}/{stage.total:,}" if stage.total else f"{seconds:.0f} s"
                    line = f"{stage.label.in_(self._language())}… {amount}"
                    # No character is wider on screen than in UTF-8.
                    _overwrite(width, line)
                    width = len(line.encode())
                wait = _REDRAW
            if width:
                _overwrite(width, "")


def _overwrite(width: int, line: str) -> None:
    print(f"\r{' ' * width}\r{line}", end="", file=sys.stderr, flush=True)


@contextmanager
def showing(language: Callable[[], Language]) -> Iterator[None]:
    wanted = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    before = progress.watcher.set(_Meter(language) if wanted else None)
    try:
        yield
    finally:
        progress.watcher.reset(before)
