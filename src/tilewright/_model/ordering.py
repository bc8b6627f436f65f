"""Reading users' collections in an order that does not depend on PYTHONHASHSEED."""

from collections.abc import Iterable
from typing import Any

from tilewright._errors import InputError, quote


def in_order(values: Any, what: str) -> Iterable[Any]:
    """Return a collection as it is, or sorted if it is a set."""
    if values.__class__ is list:
        return values
    if isinstance(values, (set, frozenset)):
        return sorted(values, key=_sort_key)
    if isinstance(values, (str, bytes)) and len(values) > 1:
        raise InputError(
            f"{what} must be a list, not a string: write [{quote(values)}] for one value, "
            f"or list({quote(values)}) for its characters"
        )
    if not isinstance(values, Iterable):
        raise InputError(f"{what} must be a list or another collection, not {quote(values)}")
    return values


def _sort_key(value: object) -> tuple[str, Any]:
    if isinstance(value, (int, float)):
        return "number", value
    if isinstance(value, str):
        return "text", value
    if isinstance(value, tuple):
        return "tuple", [_sort_key(part) for part in value]
    if isinstance(value, frozenset):
        return "set", sorted(_sort_key(part) for part in value)
    return f"other {type(value).__qualname__}", repr(value)
