"""Long lists of ids: cut into batches, or bound to one parameter of an SQL statement."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

import orjson

T = TypeVar("T")

LISTED = "(select value from json_each(?))"
"""Follows `in`, and takes the value of `as_list`. SQLite limits the number of parameters."""


def as_list(values: Iterable[Any]) -> str:
    return orjson.dumps(list(values)).decode()


def batches(items: Sequence[T], size: int) -> Iterator[list[T]]:
    return (list(items[at : at + size]) for at in range(0, len(items), size))
