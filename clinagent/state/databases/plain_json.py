"""Checkpoints that any tool can read, and that name no class to be imported."""

import json
from typing import Any


class PlainJson:
    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        # LangGraph records a node's exception, whose message might quote a question or a key.
        value = type(obj).__name__ if isinstance(obj, BaseException) else obj
        return "json", json.dumps(value, separators=(",", ":")).encode()

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        return json.loads(data[1])
