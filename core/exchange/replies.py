"""What an import and an export reply."""

from collections.abc import Sequence
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from cronpro.core.operations.replies.jobs import JobView
from cronpro.core.operations.replies.messages import NoticeView
from cronpro.core.operations.replies.times import Timestamp


class Difference(TypedDict):
    field: str
    old: str | None
    new: str | None


class ImportedJob(JobView):
    """A job that the store lacked is `new` in a preview, and `created` once it is saved.

    One that the file updates has `changes`. `dropped` names what it had in another scheduler alone.
    """

    line: int | None
    new: NotRequired[bool]
    created: NotRequired[bool]
    meaning: NotRequired[str | None]
    environment: NotRequired[dict[str, str]]
    deciding_variables: NotRequired[dict[str, str]]
    stdin: NotRequired[str]
    was_named: NotRequired[str]
    changes: NotRequired[list[Difference]]
    dropped: NotRequired[list[str]]


class LeftOutView(TypedDict):
    line: int | None
    text: str
    reason: str


class Imported(TypedDict):
    """With `confirm`, it is what would be imported. `pruned` are the jobs that --prune archives."""

    status: Literal["ok", "confirm"]
    format: str
    jobs: Sequence[ImportedJob]
    left_out: list[LeftOutView]
    pruned: list[JobView]
    notices: list[NoticeView]


class CalendarJob(TypedDict):
    """How a job is written. If its fires go on after `through`, `limit` says why they were cut there."""

    name: str
    form: Literal["rrule", "dates"]
    through: Timestamp | None
    limit: Literal["horizon", "dense"] | None


class CalendarExport(TypedDict):
    """`left_out` names the jobs with no fire ahead."""

    format: Literal["ics"]
    calendar: str
    jobs: list[CalendarJob]
    left_out: list[str]


class TomlExport(TypedDict):
    """`jobs` are names. The file does not say which of them are `paused`."""

    format: Literal["toml"]
    toml: str
    jobs: list[str]
    paused: list[str]


class JsonExport(TypedDict):
    """Jobs and runs are as the store has them."""

    format: Literal["cronpro"]
    version: int
    settings: dict[str, str]
    jobs: list[dict[str, object]]
    runs: list[dict[str, object]]
    unreadable: Sequence[object]
