"""What is said of an exception. Its own message can quote a question or a key, so never that."""

import errno
import logging
import traceback
from collections.abc import Iterator

from clinagent.errors import ClinAgentError

DISK_FULL = (
    "The disk that ClinAgent writes to is full. Whoever runs it needs to free some space; "
    "please ask again then."
)
DAMAGED = (
    "One of ClinAgent's databases is damaged. Whoever runs it should run `clinagent doctor`, "
    "which names the file and the cure."
)
_SQLITE_FULL = 13
_SQLITE_CORRUPT, _SQLITE_NOTADB = 11, 26
_POSTGRES_DISK_FULL = "53100"


def record(log: logging.Logger, doing: str, error: BaseException) -> None:
    """Log a fault by its kind and its place."""
    cause = " because the disk is full" if is_disk_full(error) else ""
    cause = f". {DAMAGED}" if is_damage(error) else cause
    log.error("%s raised %s%s\n%s", doing, type(error).__name__, cause, place(error))


def place(error: BaseException) -> str:
    return "".join(traceback.format_tb(error.__traceback__)).rstrip()


def explain(error: BaseException) -> str | None:
    """What the asker can be told, or None for a bug."""
    if is_disk_full(error):
        return DISK_FULL
    if isinstance(error, ClinAgentError):
        return str(error)
    return DAMAGED if is_damage(error) else None


def is_disk_full(error: BaseException) -> bool:
    return any(
        getattr(each, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(each, "sqlite_errorcode", None) == _SQLITE_FULL
        or getattr(each, "sqlstate", None) == _POSTGRES_DISK_FULL
        for each in _chain(error)
    )


def is_damage(error: BaseException) -> bool:
    # The low byte is the code, and the rest refines it.
    codes = (getattr(each, "sqlite_errorcode", 0) & 0xFF for each in _chain(error))
    return any(code in (_SQLITE_CORRUPT, _SQLITE_NOTADB) for code in codes)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__
