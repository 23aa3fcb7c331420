"""Cited answers about clinical trials. The names here are the public API; all else is internal."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clinagent.answer import (
        Answer,
        Chart,
        Citation,
        Coverage,
        Criterion,
        Finding,
        Progress,
        Screening,
        Step,
        Table,
        Tally,
        Usage,
    )
    from clinagent.errors import ClinAgentError
    from clinagent.exports import Export
    from clinagent.service import ClinAgent
    from clinagent.settings import Settings
    from clinagent.sources.uploads import Upload

__all__ = [
    "Answer",
    "Chart",
    "Citation",
    "ClinAgent",
    "ClinAgentError",
    "Coverage",
    "Criterion",
    "Export",
    "Finding",
    "Progress",
    "Screening",
    "Settings",
    "Step",
    "Table",
    "Tally",
    "Upload",
    "Usage",
]

_MODULES = {
    "ClinAgent": "service",
    "ClinAgentError": "errors",
    "Export": "exports",
    "Settings": "settings",
    "Upload": "sources.uploads",
}


def __getattr__(name: str) -> Any:
    # LangGraph is slow to import, and `clinagent --help` should not wait for it.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES.get(name, 'answer')}"), name)


def __dir__() -> list[str]:
    return __all__
