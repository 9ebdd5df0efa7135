"""A long list of jobs in a reply."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar, overload

_Item = TypeVar("_Item")
_View = TypeVar("_View")

BATCH = 200


class LazyList(Sequence[_View]):
    """Views are made a batch at a time, and not kept: all of them together would outweigh the store."""

    def __init__(self, views: Callable[[Sequence[_Item]], list[_View]], items: Sequence[_Item]) -> None:
        self._views: Callable[[Any], list[_View]] = views
        self._items: Sequence[Any] = items

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[_View]:
        for start in range(0, len(self), BATCH):
            yield from self[start : start + BATCH]

    @overload
    def __getitem__(self, index: int) -> _View: ...
    @overload
    def __getitem__(self, index: slice) -> list[_View]: ...
    def __getitem__(self, index: int | slice) -> _View | list[_View]:
        if isinstance(index, slice):
            return self._views(self._items[index])
        return self._views([self._items[index]])[0]
