"""Keeping a schedule's single moments at their clock times, when the zone's rules or the zone itself change.

A moment is stored with its offset. If the zone gave it that offset and now gives another, its clock time is
what was meant. With any other offset, someone else wrote it, and meant the instant.
"""

from datetime import datetime, timedelta
from operator import is_

from cronpro.core.schedule import zones
from cronpro.core.schedule.model import Once, Rule, Schedule


def _offset(moment: datetime) -> int:
    return int((moment.utcoffset() or timedelta()).total_seconds())


def _kept_moment(moment: datetime, schedule: Schedule) -> datetime:
    tz = zones.zone(schedule.timezone)
    local = moment.astimezone(tz)
    if _offset(local) == _offset(moment):
        return moment
    if _offset(moment) not in schedule.offsets:
        return local
    return datetime.fromtimestamp(zones.instant(moment.replace(tzinfo=tz)), tz)


def keep_clock_times(schedule: Schedule) -> Schedule:
    """Moves the moments that no longer show their clock times, and notes the offsets that they now have."""
    has_moments = schedule.start or schedule.end or schedule.event or Once in map(type, schedule.rules)
    if not (has_moments or schedule.offsets):
        return schedule
    moments, bounds = [], {}

    def kept(rule: Rule) -> Rule:
        if not (isinstance(rule, Once) and rule.on_clock):
            return rule
        moments.append(at := _kept_moment(rule.at, schedule))
        return rule if at is rule.at else Once(at=at)

    rules, event = tuple(map(kept, schedule.rules)), schedule.event
    event = event and event.model_copy(update={"rules": tuple(map(kept, event.rules))})
    # Bounds move as the fires do, or the first or last fire would fall outside them.
    for name, moment in (("start", schedule.start), ("end", schedule.end)):
        if moment and not schedule.has_interval:
            bounds[name] = _kept_moment(moment, schedule)
    offsets = tuple(sorted(set(map(_offset, [*moments, *bounds.values()]))))
    update = {"rules": rules, "event": event, "offsets": offsets, **bounds}
    unchanged = offsets == schedule.offsets and not (event or bounds) and all(map(is_, rules, schedule.rules))
    return schedule if unchanged else schedule.model_copy(update=update)


def in_zone(schedule: Schedule, timezone: str) -> Schedule:
    """The same clock times in another zone. Elapsed time stays as it is."""
    if timezone == schedule.timezone:
        return schedule
    return keep_clock_times(keep_clock_times(schedule).model_copy(update={"timezone": timezone}))
