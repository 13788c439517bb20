"""The keys of a graph's state, and how updates to them are merged."""

import inspect
from collections import abc
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from copy import copy
from typing import TYPE_CHECKING, Annotated, Any, NotRequired, Required, get_args, get_origin, get_type_hints

if TYPE_CHECKING:
    # The default lets an annotation leave the state's type out; `typing` has defaults only from 3.13.
    from typing_extensions import TypeVar

    State = TypeVar("State", default=Any)
else:
    from typing import TypeVar

    State = TypeVar("State")

Values = dict[str, Any]
Reducer = Callable[[Any, Any], Any]

CONCRETE = {
    abc.Sequence: list,
    abc.MutableSequence: list,
    abc.Set: set,
    abc.MutableSet: set,
    abc.Mapping: dict,
    abc.MutableMapping: dict,
}


class InvalidUpdateError(Exception):
    """An update that cannot be merged into the state."""


class Schema:
    def __init__(self, typed_dict: type) -> None:
        # `is_typeddict` does not know the TypedDict of typing_extensions.
        if not hasattr(typed_dict, "__required_keys__"):
            raise TypeError(f"the state must be a TypedDict, and {typed_dict!r} is not one")
        self.hints = get_type_hints(typed_dict, include_extras=True)
        self.reducers = {key: found for key, hint in self.hints.items() if (found := _reducer(key, hint))}

    def initial(self) -> Values:
        """A key with a reducer starts as its type's empty value, where the type has one."""
        values = {}
        for key in self.reducers:
            with suppress(Exception):
                values[key] = _bare_type(self.hints[key])()
        return values

    def read(self, values: Values) -> Values:
        return {key: values[key] for key in self.hints if key in values}

    def update_from(self, node: str, returned: object) -> Values:
        """What a node returned, less the keys that the state does not have."""
        if returned is None:
            return {}
        if not isinstance(returned, Mapping):
            raise InvalidUpdateError(f"{node!r} gave a {type(returned).__name__}; expected a dict or None")
        return {key: value for key, value in returned.items() if key in self.hints}

    def merge(self, values: Values, updates: Iterable[Values]) -> Values:
        merged = dict(values)
        for update in updates:
            for key, value in update.items():
                if key in self.reducers and key in merged:
                    # An update is also merged for its router, so a reducer that works in place needs a copy.
                    merged[key] = self.reducers[key](_shallow(merged[key]), value)
                else:
                    merged[key] = value
        return merged

    def refuse_clashes(self, updates: Mapping[str, Values]) -> None:
        writers: dict[str, str] = {}
        for node, update in updates.items():
            for key in update:
                if key not in self.reducers and writers.setdefault(key, node) != node:
                    raise InvalidUpdateError(
                        f"{writers[key]!r} and {node!r} both wrote the key {key!r} in one step; "
                        "give it a reducer with Annotated"
                    )


def _shallow(value: Any) -> Any:
    return copy(value) if isinstance(value, list | dict | set) else value


def _reducer(key: str, hint: Any) -> Reducer | None:
    if get_origin(hint) in (Required, NotRequired):
        hint = get_args(hint)[0]
    if get_origin(hint) is not Annotated or not callable(get_args(hint)[-1]):
        return None
    reducer: Reducer = get_args(hint)[-1]
    try:
        inspect.signature(reducer).bind(None, None)
    except TypeError:
        raise ValueError(f"the reducer of the key {key!r} must take two values") from None
    except ValueError:
        pass  # Built-ins such as `max` have no signature.
    return reducer


def _bare_type(hint: Any) -> Any:
    while get_origin(hint) in (Annotated, Required, NotRequired):
        hint = get_args(hint)[0]
    bare = get_origin(hint) or hint
    return CONCRETE.get(bare, bare)
