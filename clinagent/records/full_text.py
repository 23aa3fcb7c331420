"""A paper's text, as PubMed Central has it."""

from dataclasses import dataclass
from typing import Literal

from clinagent.records.grid import Grid

Part = Literal["introduction", "methods", "results", "discussion", "other"]


@dataclass(frozen=True, slots=True)
class Paragraph:
    part: Part
    heading: str
    """With the headings above it: "Methods > Outcomes"."""
    text: str
    is_caption: bool = False


@dataclass(frozen=True, slots=True)
class PaperTable:
    label: str
    caption: str
    grids: tuple[Grid, ...]
    """None if it is a picture, or too large to read."""
    notes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class FullText:
    licence: str
    paragraphs: tuple[Paragraph, ...]
    tables: tuple[PaperTable, ...]
    nct_ids: tuple[str, ...]
    """Any of them may be of a trial that it only discusses."""
