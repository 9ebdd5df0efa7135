"""A local-first scheduler for AI agents and people.

Every idle heartbeat runs this file, so the API is loaded on first use, and even `typing` is not imported.
"""

TYPE_CHECKING = False

__all__ = ["Claim", "CronproError", "Fire", "Job", "Notice", "Reply", "Run", "Scheduler", "parse"]

if TYPE_CHECKING:
    from cronpro.cli.api import Claim, CronproError, Fire, Job, Notice, Reply, Run, Scheduler, parse
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from cronpro.cli import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return __all__
