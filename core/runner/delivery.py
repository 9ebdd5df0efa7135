"""Getting words to a person: to their URLs if they set any, or else to their desktop and terminal."""

from collections.abc import Callable
from typing import NamedTuple

from cronpro.core.errors import Text
from cronpro.core.lifecycle.endings import Outcome
from cronpro.core.runner import desktop, targets
from cronpro.core.store.settings import Settings, masked

# Prints a title and a body, or raises OSError.
Terminal = Callable[[str, str], None]


class Channels(NamedTuple):
    settings: Settings
    urls: tuple[str, ...]
    notifier: str | None
    terminal: Terminal | None

    def names(self) -> list[str]:
        """The places where arriving counts as being delivered."""
        local = [name for name, there in (("desktop", self.notifier), ("terminal", self.terminal)) if there]
        return list(map(masked, self.urls)) or local

    def deliver(self, title: str, body: str) -> Outcome:
        """One place is enough: trying again would repeat the message at those that took it."""
        printed = [self._print(self.terminal, title, body)] if self.terminal else []
        if self.urls:
            faults = targets.send(self.urls, title, body)
        else:
            faults = ([desktop.show(self.notifier, title, body)] if self.notifier else []) + printed
        language = self.settings.spoken
        reached = ", ".join(name for name, fault in zip(self.names(), faults, strict=True) if not fault)
        error = "; ".join(fault.in_(language) for fault in faults if fault) or None
        output = Text(f"Delivered to {reached}", f"已发送到 {reached}").in_(language) if reached else None
        return Outcome(bool(reached), error, output=output)

    @staticmethod
    def _print(terminal: Terminal, title: str, body: str) -> Text | None:
        try:
            terminal(title, body)
        except OSError:
            return Text("the terminal is gone", "终端已关闭")
        return None


def channels(settings: Settings, terminal: Terminal | None = None) -> Channels:
    urls = settings.notify if settings.notify and targets.is_installed() else ()
    return Channels(settings, urls, desktop.program() if settings.desktop else None, terminal)
