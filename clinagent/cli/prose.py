"""Markdown formatted for a terminal."""

from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown, TableElement
from rich.table import Table

from clinagent import markup


class _WholeTable(TableElement):
    """Wraps a long cell, where Rich would cut a figure short."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            if isinstance(table, Table):
                for column in table.columns:
                    column.overflow = "fold"
            yield table


class Prose(Markdown):
    def __init__(self, markdown: str) -> None:
        super().__init__(markdown)
        # Parsing turns an entity such as "&#13;" back into a control character.
        for token in self.parsed:
            for child in token.children or ():
                child.content = markup.printable(child.content)


Prose.elements = Markdown.elements | {"table_open": _WholeTable}
