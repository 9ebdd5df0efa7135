"""The Python API, which `cronpro` exports."""

from cronpro.cli.api.results import Claim, Fire, Job, Notice, Reply, Run
from cronpro.cli.api.scheduler import Scheduler, parse
from cronpro.core.errors import CronproError

__all__ = ["Claim", "CronproError", "Fire", "Job", "Notice", "Reply", "Run", "Scheduler", "parse"]
