"""Saving new jobs."""

from collections.abc import Iterable
from typing import NamedTuple

from cronpro.core import agenda, fires, names, words, zones
from cronpro.core.errors import CronproError, Language, Text
from cronpro.core.jobs import MOST_JOBS, Job, JobSpec, new_id
from cronpro.core.schedule import Once, Schedule
from cronpro.core.store.ledger import Ledger


class Saved(NamedTuple):
    """`created` is false where the same job was there already."""

    job: Job
    created: bool


def require_fire(schedule: Schedule, after: float) -> None:
    if fires.next_stamp(schedule, after) is not None:
        return
    hint = Text("Give a time in the future.", "请给出一个将来的时间。")
    if isinstance(rule := schedule.rules[0], Once) and rule.at.timestamp() <= after:
        when = words.moment(rule.at.timestamp(), zones.zone(schedule.timezone))
        message = Text(
            f"{when.en} ({schedule.timezone}) has passed.", f"{when.zh}（{schedule.timezone}）已经过去了。"
        )
        raise CronproError("past", message, hint)
    message = Text("This schedule has no fire ahead of it.", "按这个时间安排，今后不会再触发。")
    raise CronproError("never_fires", message, Text("Check its days and --until.", "请检查日期和 --until。"))


def name_taken(name: str) -> CronproError:
    return CronproError(
        "name_taken",
        Text(f"Another job is named {name!r}.", f"已有名为 {name!r} 的任务。"),
        Text(
            f"Choose another --name, or change that one with `cronpro edit {names.quoted(name)}`.",
            f"请换一个 --name，或用 `cronpro edit {names.quoted(name)}` 修改它。",
        ),
    )


def live_keys(ledger: Ledger) -> dict[str, str]:
    """Job ids by `agenda.key`. A job with no fire left stands in no new one's way."""
    return {
        raw["key"]: raw["id"]
        for raw in ledger.records.values()
        if "next_at" in raw or raw["state"] == "paused"
    }


def create(ledger: Ledger, specs: Iterable[JobSpec], language: Language) -> list[Saved]:
    taken, keys, saved = ledger.taken_names(), live_keys(ledger), []
    numbers: dict[str, int] = {}
    now = int(ledger.now)
    for spec in specs:
        require_fire(spec.schedule, now)
        key = agenda.key(spec)
        if key in keys and agenda.next_stamp(twin := ledger.job(keys[key]), now) is not None:
            saved.append(Saved(twin, created=False))
            continue
        if len(ledger.records) >= MOST_JOBS:
            raise CronproError(
                "too_many_jobs",
                Text(f"The store is at its limit of {MOST_JOBS:,} jobs.", f"任务数已达上限 {MOST_JOBS:,}。"),
                Text(
                    "Archive some, then run `cronpro cleanup --older-than 0`.",
                    "请归档一些任务，再运行 `cronpro cleanup --older-than 0`。",
                ),
            )
        name = spec.name
        if not name:
            stem = names.for_task(spec.task, language)
            # Counting on from the last number keeps a bulk add of like tasks linear.
            numbers[stem] = numbers.get(stem, 0) + 1
            name = names.unique(stem, taken, max(numbers[stem], 2))
        elif names.folded(name) in taken:
            raise name_taken(name)
        fields = {field: getattr(spec, field) for field in JobSpec.model_fields if field != "name"}
        job = Job(**fields, name=name, id=new_id(), state="active", created_at=now, cursor=now, key=key)
        ledger.put(job)
        taken.add(names.folded(name))
        keys[key] = job.id
        saved.append(Saved(job, created=True))
    return saved
