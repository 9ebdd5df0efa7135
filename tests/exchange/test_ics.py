"""The calendar export, as an independent expander reads it."""

import json
from datetime import UTC, date, datetime, timedelta
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

import pytest
import recurring_ical_events
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from icalendar import Calendar

from cronpro.core import fires, zones
from cronpro.core.exchange import ics, transitions
from cronpro.core.jobs import Job
from cronpro.core.schedule import DAY, HOUR, Cron, Days, Exclusion, Interval, OnDays, Schedule, Step, Window
from cronpro.core.views import Viewer
from cronpro.nlp.reader import read
from cronpro.nlp.reading import Understood, Utterance
from harness import ROOT, START


def expanded(text, start, end):
    query = recurring_ical_events.of(Calendar.from_ical(text))
    events = query.between(datetime.fromtimestamp(start, UTC), datetime.fromtimestamp(end + 1, UTC))
    return sorted(int(event["DTSTART"].dt.timestamp()) for event in events)


def check(schedule, now, most):
    """Compares the first `most` fires, those around the coming clock changes, and any end."""
    job = Job(
        name="n", id="1", kind="do", task="t", schedule=schedule, state="active", created_at=now, cursor=now
    )
    exported = ics.export([job], Viewer("en", "UTC", now), 366)
    (row,) = exported.jobs
    limit = int(datetime.fromisoformat(row["through"]).timestamp()) if row["through"] else now + 3660 * DAY
    leading = list(islice(takewhile(limit.__ge__, fires.stamps(schedule, now)), most))
    end = leading[-1] if len(leading) == most else max([limit + 30 * DAY * bool(row["through"]), *leading])
    assert expanded(exported.calendar, now - DAY, end) == leading, exported.calendar
    changes = transitions.transitions(schedule.timezone, datetime.fromtimestamp(now, UTC).year)
    for change in [change.stamp for change in changes if end < change.stamp < limit - DAY][:2]:
        around = list(takewhile((change + 6 * HOUR).__ge__, fires.stamps(schedule, change - 6 * HOUR - 1)))
        assert expanded(exported.calendar, change - 6 * HOUR, change + 6 * HOUR) == around, exported.calendar
    return row["form"]


@pytest.mark.parametrize(
    "path", sorted((ROOT / "fixtures" / "phrases").glob("*.jsonl")), ids=lambda path: path.stem
)
def test_every_schedule_in_the_phrase_files(path):
    forms, seen = [], set()
    for case in map(json.loads, path.read_text("utf-8").splitlines()):
        now = datetime.fromisoformat(case["now"]).astimezone(zones.zone(case["timezone"]))
        reading = read(Utterance(case["text"], now, case["timezone"]))
        for job in reading.jobs if isinstance(reading, Understood) else ():
            if (job.schedule, now) not in seen:
                seen.add((job.schedule, now))
                forms.append(check(job.schedule, int(now.timestamp()), 40))
    assert forms or '"create"' not in path.read_text("utf-8")


def some(low, high):
    return st.just(()) | st.lists(st.integers(low, high).filter(lambda n: n or not low), max_size=2).map(
        tuple
    )


STEPS = st.builds(
    Step,
    unit=st.sampled_from(["day", "week", "month", "year"]),
    every=st.integers(2, 3),
    anchor=st.just(date(2026, 3, 4)),
)
DAYS = st.builds(
    Days,
    weekdays=some(0, 6),
    monthdays=st.sampled_from([(), (), (), (1, 15), (29,), (30,), (31,), (-1,), (1, 30), (30, 31), (29, -1)]),
    months=st.sampled_from([(), (), (2,), (2, 4), (3, 11)]),
    nth=st.sampled_from([(), (), (), (1,), (-1,), (2, 5)]),
    per=st.sampled_from(["month", "quarter", "year", "week"]),
    kind=st.sampled_from([None, None, "workday"]),
    step=st.none() | STEPS,
    shift=st.sampled_from([0, 0, 0, -1]),
)
CLOCKS = st.lists(st.sampled_from([0, 5400, 9000, 32400, 84600, 86400]), min_size=1, max_size=2).map(tuple)
WINDOWS = st.builds(
    lambda every, span, on_clock: Window(every=every, start=span[0], end=span[1], on_clock=on_clock),
    st.sampled_from([1800, 2700, 7200]),
    st.sampled_from([(0, DAY - 1), (9 * HOUR, 17 * HOUR), (22 * HOUR, 30 * HOUR)]),
    st.booleans(),
)
CRONS = [
    "0 9 31 * *",
    "0 9 1,15 * 5",
    "30 * * * 1-5",
    "30 1 * * *",
    "0 9 */2 * 1",
    "0 9 L 2 *",
    "0 9 * * 5#2",
]
RULES = (
    st.builds(OnDays, days=DAYS, times=CLOCKS)
    | st.builds(OnDays, days=DAYS, window=WINDOWS)
    | st.builds(
        Interval, every=st.sampled_from([600, 5400, 3 * DAY]), first=st.just(START + timedelta(hours=1))
    )
    | st.builds(Cron, expression=st.sampled_from(CRONS))
)
EXCLUSIONS = [
    Exclusion(days=Days(weekdays=(4,))),
    Exclusion(days=Days(months=(4,))),
    Exclusion(hours=(12 * HOUR, 14 * HOUR)),
    Exclusion(first=date(2026, 3, 4), last=date(2026, 3, 16)),
]


@settings(max_examples=150)
@given(
    st.builds(
        Schedule,
        timezone=st.sampled_from(
            ["America/New_York", "America/Santiago", "Asia/Shanghai", "UTC+5:30", "UTC"]
        ),
        rules=st.lists(RULES, min_size=1, max_size=2).map(tuple),
        exceptions=st.lists(st.sampled_from(EXCLUSIONS), max_size=1).map(tuple),
        first_day=st.sampled_from([None, None, date(2026, 3, 7)]),
        last_day=st.sampled_from([None, None, date(2026, 4, 30)]),
    )
)
def test_generated_schedules(schedule):
    now = int(START.timestamp())
    assume((fires.next_stamp(schedule, now) or 2 * now) < now + 3000 * DAY)
    check(schedule, now, 40)


@pytest.mark.parametrize(
    ("flags", "rule"),
    [
        ("--weekday mon,thu", "FREQ=WEEKLY;BYDAY=MO,TH"),
        ("--day 31", "FREQ=MONTHLY;BYMONTHDAY=-1"),
        ("--day 30", "FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1"),
        ("--cron '0 9 31 * *'", "FREQ=MONTHLY;BYMONTHDAY=31"),
        ("--every 2h --timezone America/New_York", "FREQ=HOURLY;INTERVAL=2"),
        ("--time 01:30 --timezone America/New_York", "FREQ=DAILY"),
        ("--time 02:30 --weekday mon --timezone America/New_York", "FREQ=WEEKLY;BYDAY=MO"),
        ("--time 02:30 --timezone America/New_York", None),
        ("--cron '30 * * * *' --timezone America/New_York", None),
    ],
)
def test_a_rule_is_written_only_where_it_is_exact(cronpro, flags, rule):
    cronpro.add("job", flags)
    reply = cronpro("export --format ics")
    (event,) = Calendar.from_ical(reply["calendar"]).events
    assert (event["RRULE"].to_ical().decode() if "RRULE" in event else None) == rule
    assert bool(reply["jobs"][0]["through"]) == ("Listed through" in event["DESCRIPTION"]) == (rule is None)


@pytest.mark.parametrize(
    "name",
    ["America/New_York", "Europe/Dublin", "Australia/Lord_Howe", "America/Santiago", "Africa/Casablanca"],
)
def test_the_vtimezone_alone_gives_the_zones_offsets(name):
    from io import StringIO

    from dateutil.tz import tzical

    described = tzical(StringIO(transitions.component(name, 2026).to_ical().decode())).get()
    for day in range(4 * 366):
        reading = datetime(2026, 1, 1, 3, 30) + timedelta(day)
        assert reading.replace(tzinfo=described).utcoffset() == ZoneInfo(name).utcoffset(reading), reading


def test_skips_and_pauses_are_followed_and_uids_stay(cronpro):
    def exported():
        text = cronpro("export --format ics")["calendar"]
        days = [
            datetime.fromtimestamp(s, UTC).day
            for s in expanded(text, START.timestamp(), START.timestamp() + 4 * DAY)
        ]
        return days, [event["UID"] for event in Calendar.from_ical(text).events]

    cronpro.add("pills", "--time 09:00,21:00")
    days, uids = exported()
    assert days == [2, 2, 3, 3, 4, 4, 5, 5]
    cronpro("edit pills --rename tablets")
    cronpro("skip tablets")
    cronpro("skip tablets --on 2026-03-04")
    assert exported() == ([2, 3, 3, 5, 5], uids)
    cronpro("pause tablets --until 2026-03-05")
    assert exported() == ([5, 5], uids)
    cronpro("pause tablets")
    assert cronpro("export --format ics")["left_out"] == ["tablets"]


def test_a_dense_job_is_bounded_and_says_so(cronpro):
    cronpro.add("poll", "--every 1s")
    text = cronpro("export --format ics")["calendar"]
    assert len(expanded(text, START.timestamp(), START.timestamp() + DAY)) == ics.MOST_DATES
    assert "poll through 2026-03-02 08:33" in cronpro.text("export --format ics")


def test_text_stays_text(cronpro):
    task = "a, b; c\nEND:VEVENT\n" + r"C:\New\n 50%2C " + "很长的一句话😀" * 20
    cronpro("add --time 09:00 --task", task)
    cronpro("add --time 10:00 --task", "ring\x07")
    cronpro("add --name hook --time 11:00 --exec", "curl example.com/token-abc123")
    text = cronpro("export --format ics")["calendar"]
    assert [event["SUMMARY"] for event in Calendar.from_ical(text).events] == [task, "ring\ufffd", "hook"]
    assert "abc123" not in text.replace("\r\n ", "")
    assert all(len(line.encode()) <= 75 and "\n" not in line for line in text.split("\r\n"))
