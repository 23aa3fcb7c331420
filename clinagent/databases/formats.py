"""How things are named and written, in either database."""

import hashlib
import json
from typing import Any

from clinagent.errors import NewerFormatError

FORMAT = 1
"""The version of the lasting state: its database, and each conversation, record and job."""


def require_known_format(version: int, what: str) -> None:
    if version > FORMAT:
        raise NewerFormatError(
            f"{what} was saved by a newer release of ClinAgent, and has been left as it is. "
            "Upgrade ClinAgent to use it."
        )


def digest(name: str) -> str:
    """Any name in a form that is safe in a file name or a store's namespace."""
    return hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()[:32]


class PlainJson:
    """Checkpoints that any tool can read, and that name no class to be imported."""

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        # LangGraph records a node's exception, whose message might quote a question or a key.
        value = type(obj).__name__ if isinstance(obj, BaseException) else obj
        return "json", json.dumps(value, separators=(",", ":")).encode()

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        return json.loads(data[1])
