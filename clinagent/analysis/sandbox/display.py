"""Text for the model, in which nothing is left out without saying so."""

import io
import re
from typing import Any

import numpy as np
import pandas as pd

from clinagent.analysis.sandbox.run import PRINTED_ROWS, TEXT_CHARACTERS
from clinagent.markup import encodable

# One long text would pad every other row to its width.
_PADDING = re.compile(" {60,}")


class Page(io.StringIO):
    """Keeps the start of what is written to it, and counts the rest."""

    def __init__(self) -> None:
        super().__init__()
        self._written = 0

    def write(self, text: str) -> int:
        super().write(text[: max(TEXT_CHARACTERS - self._written, 0)])
        self._written += len(text)
        return len(text)

    def text(self) -> str:
        kept = encodable(self.getvalue())
        if self._written <= TEXT_CHARACTERS:
            return kept if not kept or kept.endswith("\n") else kept + "\n"
        # Half of a number reads as another number, so the cut falls between lines or words.
        kept = kept.rpartition("\n" if "\n" in kept[-500:] else " ")[0] or kept
        return f"{kept}\n[Output cut: {self._written - len(kept):,} more characters left out.]\n"


def configure() -> None:
    """Replace the dots with which pandas hides rows, columns and the ends of long cells."""
    pd.set_option("display.max_colwidth", None)
    pd.set_option("display.max_seq_items", None)
    pd.set_option("display.float_format", "{:.10g}".format)
    np.set_printoptions(threshold=TEXT_CHARACTERS, legacy="1.25")
    for kind in (pd.DataFrame, pd.Series):
        kind.__repr__ = _rows  # type: ignore[assignment]


def _rows(data: "pd.DataFrame | pd.Series[Any]") -> str:
    count = min(len(data), PRINTED_ROWS)
    room = TEXT_CHARACTERS - 200
    while len(text := _PADDING.sub("  ", data.head(count).to_string())) > room and count > 1:
        count = max(count * room // len(text), 1)
    if count == len(data):
        return text
    return f"{text}\n[The first {count} of {len(data):,} rows; {len(data) - count:,} left out.]"
