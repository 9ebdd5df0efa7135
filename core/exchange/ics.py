"""The jobs as an iCalendar file."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from cronpro.core import progress
from cronpro.core.errors import Text
from cronpro.core.exchange import content_lines, transitions
from cronpro.core.exchange.coverage import Coverage, coverage
from cronpro.core.exchange.replies import CalendarExport, CalendarJob
from cronpro.core.jobs.model import Job
from cronpro.core.operations.replies.jobs import Viewer
from cronpro.core.operations.replies.times import iso
from cronpro.core.schedule import fires, words, zones
from cronpro.core.schedule.model import DAY
from cronpro.core.schedule.readback import describe

MOST_DATES = 2_000
# Many jobs share this many dates, down to the fewest each.
_DATES_IN_ALL, _FEWEST_DATES = 200_000, 20
_HEAD = "VERSION:2.0\r\nPRODID:-//cronpro//cronpro//EN\r\nX-WR-CALNAME:cronpro\r\n"


def export(jobs: Sequence[Job], viewer: Viewer, days: int) -> CalendarExport:
    now = int(viewer.now)
    most = max(min(MOST_DATES, _DATES_IN_ALL // max(len(jobs), 1)), _FEWEST_DATES)
    events: list[str] = []
    rows: list[CalendarJob] = []
    left_out, timezones = [], set()
    coverages = [
        coverage(job, now, now + days * DAY, most) for job in progress.over(jobs, progress.WORKING_OUT)
    ]
    written_at = content_lines.moments("DTSTAMP", datetime.fromtimestamp(now, UTC))
    for job, covered in zip(progress.over(jobs, progress.DRAWING), coverages, strict=True):
        if covered is None:
            left_out.append(job.name)
            continue
        events += _events(job, covered, viewer, written_at)
        if any(each and each.start.tzinfo is not UTC for each in covered.series):
            timezones.add(job.schedule.timezone)
        rows.append(
            {
                "name": job.name,
                "form": covered.form,
                "through": iso(covered.through, job.schedule.timezone),
                "limit": covered.limit,
            }
        )
    year = datetime.fromtimestamp(now, UTC).year
    # A file must hold some component, and one with no events has only this.
    zoned = sorted(timezones - {"UTC"}) if events else [viewer.home]
    definitions = [transitions.component(timezone, year) for timezone in zoned]
    text = content_lines.component("VCALENDAR", _HEAD, *definitions, *events)
    return {"format": "ics", "calendar": text, "jobs": rows, "left_out": left_out}


def _wording(job: Job, covered: Coverage, viewer: Viewer) -> tuple[str, str]:
    # Calendars get shared, and a command may hold a token.
    task = "" if job.exec and job.task == job.exec.command else job.task
    when, notes = f"{job.shareable_name}: {describe(job.schedule, viewer.language)}", []
    if covered.through:
        last = words.moment(covered.through, zones.zone(job.schedule.timezone))
        notes.append(
            Text(
                f"Listed through {last.en} only. The job goes on: export again for later dates.",
                f"只列到{last.zh}。任务仍会继续，之后的日期请重新导出。",
            )
        )
    if year := fires.provisional_from(job.schedule):
        notes.append(Text(f"Dates from {year} on are provisional.", f"{year} 年起的日期是暂定的。"))
    if job.schedule.counts_from_completion:
        notes.append(Text("These dates move each time it is done.", "每次完成后，之后的日期会随之变动。"))
    details = "\n".join([when, *(note.in_(viewer.language) for note in notes)])
    return task or job.shareable_name, f"{task}\n\n{details}" if task else details


def _events(job: Job, covered: Coverage, viewer: Viewer, written_at: str) -> Iterator[str]:
    """A job may have hundreds, which share all but their times."""
    summary, description = _wording(job, covered, viewer)
    shared = (
        written_at,
        content_lines.text("SUMMARY", summary),
        content_lines.text("DESCRIPTION", description),
        content_lines.line("TRANSP", "TRANSPARENT"),
    )

    def event(mark: int, start: datetime, *repeat: str) -> str:
        uid = content_lines.text("UID", f"{job.id}{f'-{mark}' if mark else ''}@cronpro")
        return content_lines.component(
            "VEVENT", uid, content_lines.moments("DTSTART", start), *repeat, *shared
        )

    for number, series in enumerate(covered.series):
        if series:
            gaps = content_lines.moments("EXDATE", *series.excluded) if series.excluded else ""
            yield event(number, series.start, content_lines.rule(series.rule), gaps)
    # A lone one-off keeps its UID when it moves. Other dates keep theirs as earlier ones pass.
    is_lone = job.schedule.is_one_off and len(job.schedule.rules) == 1
    for stamp in covered.dates:
        # In UTC, for a local time cannot name the second of two alike.
        yield event(0 if is_lone else stamp, datetime.fromtimestamp(stamp, UTC))
