"""The same jobs done with APScheduler 3 on SQLite, JioNLP and recurrent.

python peer.py ACTION DATABASE [ARGUMENT]. Each action imports only what it needs.
"""

import sys
from datetime import datetime

from apscheduler.jobstores.sqlalchemy import SQLAlchemyJobStore
from apscheduler.schedulers.background import BackgroundScheduler

ZONE = "Asia/Shanghai"
TARGET = "builtins:print"


def fill(count: str) -> None:
    from workload import plans

    for name, task, kind, at, day in plans(int(count)):
        clock = {"trigger": "cron", "hour": at.hour, "minute": at.minute}
        trigger = {
            "daily": clock,
            "weekly": clock | {"day_of_week": day % 7},
            "monthly": clock | {"day": day},
            "cron": clock | {"day_of_week": "mon-fri"},
            "interval": {"trigger": "interval", "hours": day, "start_date": at},
            "once": {"trigger": "date", "run_date": at},
        }[kind]
        scheduler.add_job(TARGET, args=[task], id=name, name=task, **trigger)


def due() -> None:
    print(store.get_due_jobs(datetime.now(scheduler.timezone)))


def add(task: str) -> None:
    print(scheduler.add_job(TARGET, "cron", args=[task], hour=9, minute=30))


def say_zh(text: str) -> None:
    import jionlp

    found = jionlp.parse_time(text, time_base=datetime.now())
    first = datetime.fromisoformat(found["time"]["point"]["time"][0])
    print(scheduler.add_job(TARGET, "interval", args=[text], days=7, start_date=first))


def say_en(text: str) -> None:
    from recurrent.event_parser import RecurringEvent

    event = RecurringEvent(now_date=datetime.now())
    event.parse(text)
    found = event.get_params()
    weekday = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"].index(found["byday"])
    clock = {"hour": found["byhour"], "minute": found["byminute"]}
    print(scheduler.add_job(TARGET, "cron", args=[text], day_of_week=weekday, **clock))


def print_jobs() -> None:
    scheduler.print_jobs()


def take_in(path: str) -> None:
    from apscheduler.triggers.cron import CronTrigger

    with open(path, encoding="utf-8") as file:
        for line in file:
            *fields, command = line.split(maxsplit=5)
            scheduler.add_job(TARGET, CronTrigger.from_crontab(" ".join(fields), ZONE), args=[command])


if __name__ == "__main__":
    action, database, *arguments = sys.argv[1:]
    store = SQLAlchemyJobStore(url=f"sqlite:///{database}")
    if action == "fill":
        from sqlalchemy import event

        # Filling is not timed.
        event.listen(store.engine, "connect", lambda link, _: link.execute("PRAGMA synchronous = OFF"))
    scheduler = BackgroundScheduler(jobstores={"default": store}, timezone=ZONE)
    scheduler.start(paused=True)
    globals()[action](*arguments)
