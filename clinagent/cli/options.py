"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from clinagent import ClinAgent

ConversationOption = Annotated[
    str | None,
    typer.Option("--conversation", "-c", metavar="ID", help="Continue or start this conversation."),
]
OutOption = Annotated[
    Path, typer.Option("--out", metavar="DIR", file_okay=False, help="Save charts in this folder.")
]
SampleOption = Annotated[
    bool, typer.Option("--sample", help="Use the bundled fictional trials, with no network.")
]


def open_agent(sample: bool) -> "ClinAgent":
    """Without the option, CLINAGENT_SAMPLE decides."""
    from clinagent import ClinAgent, Settings

    return ClinAgent(Settings.load(sample=True) if sample else None)
