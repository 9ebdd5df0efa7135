"""A frozen model from reply types: tuples for their lists, and aware datetimes for their timestamps."""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import reduce
from itertools import chain
from operator import or_
from types import GenericAlias, UnionType
from typing import Any, NotRequired, Union, get_args, get_origin

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, create_model
from typing_extensions import is_typeddict

from cronpro.core.operations.replies.times import Timestamp
from cronpro.core.validation import Model


class _Result(Model):
    model_config = ConfigDict(extra="ignore")

    def __hash__(self) -> int:
        # A job's schedule is a dict. Its read-back stands for it.
        return hash(tuple(value for value in vars(self).values() if not isinstance(value, dict)))


# The reply types that have a model so far. A subtype, with a field or two more, shares it.
_models: dict[Any, type[BaseModel]] = {}


def derived(name: str, replies: Any, *, only: Collection[str] = ()) -> type[BaseModel]:
    """It has every field of a reply type or of a union of them; or `only` those, to sum them up.

    A field that some of them lack is empty by default. In a summary, empty text is "", and not None.
    """
    members = get_args(replies) or (replies,)
    hints = [member.__annotations__ for member in members]
    fields: dict[str, Any] = {}
    for field in only or dict.fromkeys(chain(*hints)):
        kind = reduce(or_, (_in_python(each[field]) for each in hints if field in each))
        if field == "for":
            fields["recipient"] = kind, Field(None, validation_alias=AliasChoices("for", "recipient"))
        elif all(field in member.__required_keys__ for member in members):
            fields[field] = kind
        elif get_origin(kind) is tuple:
            fields[field] = kind, ()
        else:
            fields[field] = (str, "") if only and kind is str else (kind | None, None)
    model = create_model(
        name, __base__=_Result, __module__="cronpro.cli.api.results", __doc__=members[0].__doc__, **fields
    )
    _models.update(dict.fromkeys(members, model))
    return model


def _in_python(kind: Any) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind == Timestamp:
        return datetime
    if is_typeddict(kind):
        return _models.get(kind) or _in_python(kind.__orig_bases__[0])
    if origin in (list, Sequence):
        return GenericAlias(tuple, (_in_python(arguments[0]), ...))
    if origin in (Union, UnionType, NotRequired):
        return reduce(or_, map(_in_python, arguments))
    return kind
