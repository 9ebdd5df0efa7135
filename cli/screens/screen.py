"""Lines, labelled fields and tables: styled and fitted at a terminal, plain and whole in a pipe."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, TextIO

from cronpro.cli.output import UNSAFE
from cronpro.core import words, zones
from cronpro.core.errors import Language

if TYPE_CHECKING:
    from rich.console import Console

    from cronpro.core.views import Viewer

# Text, or text with a rich style. It is never read as markup.
Span = str | tuple[str, str]
_Styled = tuple[str, str]

_NARROWEST_COLUMN = 12
_LONGEST_CELL = 80


def inert(text: str) -> str:
    """The text on one line, with anything that could drive a terminal spelled out."""
    if text.isprintable():
        return text
    return UNSAFE.sub(lambda found: " " if found[0] in "\t\r\n" else ascii(found[0])[1:-1], text)


def excerpt(text: str) -> str:
    """Enough of a long text for a row of a table."""
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…"


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _styled(span: Span) -> _Styled:
    return (inert(span), "") if isinstance(span, str) else (inert(span[0]), span[1])


def _fitted(text: str, width: int, pad: bool) -> str:
    spare = width - width_of(text)
    if spare >= 0:
        return text + " " * spare if pad else text
    from rich.cells import set_cell_size

    return set_cell_size(text, width - 1) + "…"


class Screen:
    def __init__(self, language: Language, viewer: Callable[[], "Viewer"], stream: TextIO) -> None:
        self.language = language
        self._viewer = viewer
        self._stream = stream
        self._lines: list[list[_Styled]] = []

    @cached_property
    def viewer(self) -> "Viewer":
        return self._viewer()

    @cached_property
    def _console(self) -> "Console | None":
        if not self._stream.isatty():
            return None
        from rich.console import Console

        return Console(file=self._stream)

    @property
    def width(self) -> int | None:
        return self._console.width if self._console else None

    def t(self, english: str, chinese: str) -> str:
        return chinese if self.language == "zh" else english

    def local(self, iso: str) -> datetime:
        return datetime.fromisoformat(iso).astimezone(zones.zone(self.viewer.home))

    def when(self, moment: datetime) -> str:
        """today 09:00, or Mon 4 Jan 09:00"""
        today = datetime.fromtimestamp(self.viewer.now, moment.tzinfo).date()
        near = self.near_day((moment.date() - today).days)
        day = near or words.day(moment, self.language, year=moment.year != today.year)
        return f"{day} {words.clock(moment)}"

    def near_day(self, days_ahead: int) -> str | None:
        names = ("昨天", "今天", "明天") if self.language == "zh" else ("yesterday", "today", "tomorrow")
        return names[days_ahead + 1] if abs(days_ahead) <= 1 else None

    def from_now(self, moment: datetime) -> str:
        return words.relative(moment.timestamp() - self.viewer.now).in_(self.language)

    def line(self, *spans: Span) -> None:
        self._lines.append(list(map(_styled, spans)))

    def gap(self) -> None:
        if self._lines and self._lines[-1]:
            self.line()

    def paragraph(self, lead: Span, body: Span) -> None:
        """The body, wrapped so that it hangs beside the lead."""
        head = _styled(lead)
        text, style = (body, "") if isinstance(body, str) else body
        indent = width_of(head[0])
        rows = [inert(row) for row in text.replace("\r\n", "\n").split("\n")]
        if console := self._console:
            from rich.text import Text

            room = max(console.width - indent, _NARROWEST_COLUMN)
            rows = [part.plain.rstrip() for row in rows for part in Text(row).wrap(console, room)]
        for index, row in enumerate(rows):
            self._lines.append([(" " * indent, "") if index else head, (row, style)])

    def fields(self, pairs: Sequence[tuple[str, Span]]) -> None:
        width = max(width_of(label) for label, _ in pairs)
        for label, value in pairs:
            self.paragraph((f"  {_fitted(label, width, True)}  ", "dim"), value)

    def table(self, rows: Iterable[Sequence[Span]], shrink: Sequence[int] = ()) -> None:
        """A row of one cell is a heading. The `shrink` columns give way, in turn, to a narrow terminal."""
        cells = [list(map(_styled, row)) for row in rows]
        columns = zip(*(row for row in cells if len(row) > 1), strict=True)
        widths = [max(width_of(text) for text, _ in column) for column in columns]
        for index in shrink if self.width and widths else ():
            excess = sum(widths) + 2 * len(widths) - (self.width or 0)
            widths[index] = min(widths[index], max(widths[index] - excess, _NARROWEST_COLUMN))
        for row in cells:
            if len(row) > 1:
                last = max((index for index, (text, _) in enumerate(row) if text), default=0)
                row = [
                    ("  " + _fitted(text, widths[index], index < last), style)
                    for index, (text, style) in enumerate(row[: last + 1])
                    if widths[index]
                ]
            self._lines.append(row)

    def flush(self) -> None:
        if console := self._console:
            from rich.segment import Segment, Segments
            from rich.style import Style

            segments = []
            for line in self._lines:
                segments += [Segment(text, Style.parse(style) if style else None) for text, style in line]
                segments.append(Segment.line())
            console.print(Segments(segments), crop=False)
        else:
            self._stream.write("".join("".join([text for text, _ in line]) + "\n" for line in self._lines))
            self._stream.flush()
        self._lines = []
