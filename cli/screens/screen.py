"""Lines, labelled fields and tables: styled and fitted at a terminal, plain and whole in a pipe."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, tzinfo
from functools import cache, cached_property, lru_cache
from operator import getitem
from typing import TYPE_CHECKING, TextIO

from cronpro.cli.output import UNSAFE
from cronpro.core import progress
from cronpro.core.errors import Language
from cronpro.core.schedule import words, zones

if TYPE_CHECKING:
    from rich.console import Console

    from cronpro.core.operations.replies.jobs import Viewer

# Text, or text with a rich style. It is never read as markup.
Span = str | tuple[str, str]
_Styled = tuple[str, str]

_NARROWEST_COLUMN = 12
_LONGEST_CELL = 80
_LINES_AT_ONCE = 200
_UNBROKEN = r"[（【“]*(?:[^ \u2e80-\u9fff\uff00-\uffef]+|.)[，。；：、？！）】”]* *"


def inert(text: str) -> str:
    """The text on one line, with anything that could drive a terminal spelled out."""
    if text.isprintable():
        return text
    return UNSAFE.sub(lambda found: " " if found[0] in "\t\r\n" else ascii(found[0])[1:-1], text)


def excerpt(text: str) -> str:
    """Enough of a long text for a row of a table."""
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…"


def width_of(text: str) -> int:
    return len(text) if text.isascii() else _cell_len()(text)


@cache
def _cell_len() -> Callable[[str], int]:
    from rich.cells import cell_len

    return cell_len


def padded(text: str, width: int) -> str:
    return text + " " * (width - width_of(text))


def wrapped(text: str, width: int) -> list[str]:
    """Lines of at most that width. Chinese breaks between any two characters, but not before a mark."""
    if width_of(text) <= width:
        return [text.rstrip()]
    from rich.cells import chop_cells

    lines, used = [""], 0
    for word in re.findall(_UNBROKEN, text):
        for piece in chop_cells(word, width) if width_of(word.rstrip()) > width else [word]:
            if used and used + width_of(piece.rstrip()) > width:
                lines.append("")
                used = 0
            lines[-1] += piece
            used += width_of(piece)
    return [line.rstrip() for line in lines]


def _styled(span: Span) -> _Styled:
    return (inert(span), "") if isinstance(span, str) else (inert(span[0]), span[1])


def _fitted(text: str, own_width: int, width: int) -> str:
    if own_width <= width:
        return text + " " * (width - own_width)
    from rich.cells import set_cell_size

    return set_cell_size(text, width - 1) + "…"


def _transposed(rows: list[Sequence[Span]]) -> Iterable[tuple[Span, ...]]:
    return zip(*(row for row in rows if len(row) > 1), strict=True)


def _continued(row: Sequence[Span], index: int, pieces: dict[Span, list[str]]) -> list[Sequence[Span]]:
    """The row, and more below it if its cell at `index` is in pieces."""
    if len(row) <= 1 or row[index] not in pieces:
        return [row]
    first, *rest = pieces[row[index]]
    blank = [""] * len(row)
    return [
        [*row[:index], first, *row[index + 1 :]],
        *([*blank[:index], piece, *blank[index + 1 :]] for piece in rest),
    ]


class _Column:
    """Most columns repeat a few values, so each is measured and fitted once."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.hold(spans)
        self.width = max(self._widths)

    def hold(self, spans: Iterable[Span]) -> None:
        self._spans = list(dict.fromkeys(spans))
        self._styled = list(map(_styled, self._spans))
        self._widths = [width_of(text) for text, _ in self._styled]

    def too_wide(self) -> dict[Span, str]:
        cells = zip(self._spans, self._styled, self._widths, strict=True)
        return {span: text for span, (text, _), own in cells if own > self.width}

    def fitted(self) -> dict[Span, _Styled]:
        """A column with no text takes no room."""
        width = self.width
        return {
            span: (f"  {_fitted(text, own, width)}" if width else "", style)
            for span, (text, style), own in zip(self._spans, self._styled, self._widths, strict=True)
        }


class Screen:
    def __init__(
        self, language: Language, viewer: Callable[[], "Viewer"], stream: TextIO, *, previewed: bool = False
    ) -> None:
        self.language = language
        self.previewed = previewed
        self._viewer = viewer
        self._stream = stream
        self._lines: list[list[_Styled]] = []
        self._day = lru_cache(maxsize=1024)(self._name_day)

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
        return f"{self.day(moment)} {words.clock(moment)}"

    def day(self, moment: datetime) -> str:
        return self._day(moment.date(), moment.tzinfo)

    def _name_day(self, day: date, tz: tzinfo | None) -> str:
        today = datetime.fromtimestamp(self.viewer.now, tz).date()
        return self.near_day((day - today).days) or words.day(day, self.language, year=day.year != today.year)

    def near_day(self, days_ahead: int) -> str | None:
        names = ("昨天", "今天", "明天") if self.language == "zh" else ("yesterday", "today", "tomorrow")
        return names[days_ahead + 1] if abs(days_ahead) <= 1 else None

    def from_now(self, iso: str | None) -> str:
        """in 5 minutes, or 2 days ago"""
        if iso is None:
            return "-"
        return words.relative(datetime.fromisoformat(iso).timestamp() - self.viewer.now).in_(self.language)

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
            room = max(console.width - indent, _NARROWEST_COLUMN)
            rows = [part for row in rows for part in wrapped(row, room)]
        for index, row in enumerate(rows):
            self._lines.append([(" " * indent, "") if index else head, (row, style)])

    def fields(self, pairs: Sequence[tuple[str, Span]]) -> None:
        width = max(width_of(label) for label, _ in pairs)
        for label, value in pairs:
            self.paragraph((f"  {_fitted(label, width_of(label), width)}  ", "dim"), value)

    def table(
        self, rows: Iterable[Sequence[Span]], shrink: Sequence[int] = (), wrap: int | None = None
    ) -> None:
        """A row of one cell is a heading. The `shrink` columns give way, in turn, to a narrow terminal.

        They are cut short, but for the one to `wrap`, which goes on below.
        """
        rows = list(rows)
        columns = list(map(_Column, _transposed(rows)))
        for index in shrink if self.width and columns else ():
            excess = sum(column.width + 2 for column in columns) - (self.width or 0)
            width = columns[index].width
            columns[index].width = min(width, max(width - excess, _NARROWEST_COLUMN))
        if wrap is not None and columns and (too_wide := columns[wrap].too_wide()):
            pieces = {span: wrapped(text, columns[wrap].width) for span, text in too_wide.items()}
            rows = [part for row in rows for part in _continued(row, wrap, pieces)]
            for column, spans in zip(columns, _transposed(rows), strict=True):
                column.hold(spans)
        fitted = [column.fitted() for column in progress.over(columns, progress.DRAWING)]
        for row in rows:
            self.flush_if_long()
            line = list(map(getitem, fitted, row) if len(row) > 1 else map(_styled, row))
            while line and not (text := line[-1][0].rstrip(" ")):
                line.pop()
            if line:
                line[-1] = (text, line[-1][1])
            self._lines.append(line)

    def flush_if_long(self) -> None:
        """So that a long list starts at once, and is never in memory whole."""
        if len(self._lines) >= _LINES_AT_ONCE:
            self.flush()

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
            self._stream.writelines("".join([text for text, _ in line]) + "\n" for line in self._lines)
            self._stream.flush()
        self._lines = []
