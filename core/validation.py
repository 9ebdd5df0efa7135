"""The base of every validated value, and what to say when one is wrong."""

from pydantic import BaseModel, ConfigDict, ValidationError


class Model(BaseModel):
    """Immutable, and strict about unknown fields. Validators are built on first use, to start quickly."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def __eq__(self, other: object) -> bool:
        """As pydantic's, in a fraction of the time. Writing a record compares each field with its default."""
        if type(other) is not type(self):
            return NotImplemented
        return self.__dict__ == other.__dict__ and self.__pydantic_extra__ == other.__pydantic_extra__


def first_fault(error: ValueError) -> str:
    """The first thing that is wrong with some data, and where."""
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    place, message = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message
