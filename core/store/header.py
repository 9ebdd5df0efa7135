"""What jobs.json holds besides the jobs: the journal, notices, receipts, faults and the clock's jumps."""

from pydantic import ConfigDict, Field

from cronpro.core.errors import Text
from cronpro.core.jobs.model import END_OF_TIME, Fire, Moment, MutableModel, Notice, Run
from cronpro.core.validation import Model

# Clocks are nudged back by a little all the time.
CLOCK_SLACK = 60


class JournalEntry(Model):
    """A finished run on its way to runs.json and stats.json. `replaces` is the record that it corrects.

    With no `run`, that record is withdrawn.
    """

    sequence: int
    run: Run | None = None
    replaces: Run | None = None


class Receipt(Model):
    """The jobs that a confirmed draft made or changed."""

    jobs: tuple[str, ...]
    expires: Moment


class Jump(Model):
    """The clock went from `start` to `end` between two writes."""

    start: Fire
    end: Fire

    @property
    def length(self) -> int:
        return abs(self.end - self.start)


class Setback(Jump):
    """`undid_leap`: the clock had leapt ahead by as much before."""

    undid_leap: bool = False


class Fault(Model):
    name: str | None
    cause: str


class Header(MutableModel):
    """All of jobs.json but the jobs. `faults` describe the records that cannot be read, which come last."""

    model_config = ConfigDict(extra="allow")

    version: int = Field(ge=1)
    revision: int = 0
    written_at: Moment = 0
    sequence: int = 0
    # pydantic copies a default. With `default_factory=list` it would spend 2 ms on the signature of `list`.
    journal: list[JournalEntry] = Field(default=[])
    notices: list[Notice] = Field(default=[])
    receipts: dict[str, Receipt] = Field(default_factory=dict)
    # The number of the latest step in undo/, by recipient.
    undo: dict[str, int] = Field(default_factory=dict)
    faults: list[Fault] = Field(default=[])
    # The latest long jumps of the clock, forward and back. See `lifecycle.clock_jumps`.
    leaps: list[Jump] = Field(default=[])
    setbacks: list[Setback] = Field(default=[])

    @property
    def clock_check_at(self) -> float:
        """When a write is next needed, to tell time passing from a clock that jumps to where it was."""
        halfway = [jump.start - jump.length / 2 for jump in self.setbacks]
        ends = [jump.start - CLOCK_SLACK for jump in self.setbacks]
        return min([moment for moment in halfway if moment > self.written_at] + ends, default=END_OF_TIME)


def fault_text(fault: Fault) -> Text:
    name = f" {fault.name!r}" if fault.name else ""
    return Text(
        f"The record{name} in jobs.json cannot be read ({fault.cause}). It is kept, and will not run until"
        " it is corrected there.",
        f"jobs.json 中的记录{name} 无法读取（{fault.cause}）。记录已保留，修正之前不会执行。",
    )
