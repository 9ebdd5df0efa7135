"""Jobs, runs and errors as the JSON that every front end gives."""

from collections.abc import Iterable
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from cronpro.core import fires, names, zones
from cronpro.core.errors import CronproError, Language
from cronpro.core.jobs import JobSpec, Notice
from cronpro.core.readback import describe

Json = dict[str, Any]

PREVIEW_FIRES = 5


def iso(stamp: float | None, timezone: str) -> str | None:
    return None if stamp is None else datetime.fromtimestamp(int(stamp), zones.zone(timezone)).isoformat()


def error(failure: CronproError, language: Language) -> Json:
    hint = failure.hint and failure.hint.in_(language)
    return {"status": "error", "code": failure.code, "message": failure.message.in_(language), "hint": hint}


def notice(news: Notice, language: Language) -> Json:
    return {"code": news.code, "job": news.job, "message": news.message.in_(language)}


class Viewer(NamedTuple):
    """Who is looking, and when. `home` is the zone that read-backs need not name."""

    language: Language
    home: str
    now: float

    def proposal(self, spec: JobSpec, count: int = PREVIEW_FIRES) -> Json:
        """A job that is not saved."""
        coming = islice(fires.stamps(spec.schedule, self.now), count)
        return self._spec(spec, "proposed", coming) | {
            "provisional_from": fires.provisional_from(spec.schedule)
        }

    def _spec(self, spec: JobSpec, state: str, coming: Iterable[int], brief: bool = False) -> Json:
        timezone = spec.schedule.timezone
        view = {
            "name": spec.name or names.for_task(spec.task, self.language),
            "state": state,
            "kind": spec.kind,
            "task": spec.task,
            "timezone": timezone,
            "description": describe(spec.schedule, self.language, home=self.home, brief=brief),
            "assumptions": list(spec.assumptions),
            "next": [iso(stamp, timezone) for stamp in coming],
        }
        return view | {"command": spec.exec.command, "folder": spec.exec.folder} if spec.exec else view
