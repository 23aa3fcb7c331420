"""What comes back from the sandbox, and the limits that a run is held to."""

from pydantic import BaseModel, ConfigDict, Field

from clinagent.answer import Cell

SECONDS = 20
MEMORY_BYTES = 2**30
REPLY_BYTES = 8 * 2**20
TEXT_CHARACTERS = 6_000
"""For printed text, and again for the last expression."""
ERROR_CHARACTERS = 1_000
PRINTED_ROWS = 60
TABLE_ROWS = 1_000


class Run(BaseModel):
    """The outcome of some code. The code could have forged it, so it is validated on arrival."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    error: str | None = Field(default=None, max_length=ERROR_CHARACTERS)
    output: str = Field(default="", max_length=3 * TEXT_CHARACTERS)
    """Printed text, then the last expression."""
    table: tuple[list[str], list[list[Cell]]] | None = None
    """Columns and rows, when the last expression is a DataFrame or a Series."""
    total_rows: int = 0
    """How many rows the table had before it was cut to `TABLE_ROWS`."""
