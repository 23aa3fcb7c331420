"""`clinagent import`: records from files, to answer from without a network."""

import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer

from clinagent import markup
from clinagent.errors import ClinAgentError

if TYPE_CHECKING:
    from clinagent.sources.imports import Report

SOME_BAD, NOTHING_LOADED, INTERRUPTED = 1, 2, 130
LOGGED_EVERY = 2_500
KINDS: Final = ("trial", "paper")


def import_records(
    paths: Annotated[
        list[Path],
        typer.Argument(help="The registry's JSON or PubMed's XML: files, zips or folders."),
    ],
) -> None:
    """Load trials and papers, for offline use and for outages.

    Exits with 1 if some records were bad, and with 2 if none could be loaded.
    """
    try:
        report = _load(paths)
    except ClinAgentError as error:
        _tell(str(error))
        raise typer.Exit(NOTHING_LOADED) from None
    except KeyboardInterrupt:
        _tell("Stopped. What was loaded is kept; run the same command to load the rest.")
        raise typer.Exit(INTERRUPTED) from None
    print(_summary(report))
    if not report.outcomes:
        raise typer.Exit(NOTHING_LOADED)
    if report.bad:
        raise typer.Exit(SOME_BAD)


def _load(paths: list[Path]) -> "Report":
    from rich.console import Console
    from rich.progress import Progress

    from clinagent.settings import Settings
    from clinagent.sources import Sources, imports

    console = Console(stderr=True)
    settings = Settings.load(model="none")
    try:
        sources = Sources(settings)
    except OSError as error:
        raise ClinAgentError(f"Cannot use {settings.data_dir}: {error.strerror}.") from None
    with (
        closing(sources),
        Progress(console=console, transient=True, disable=not console.is_terminal) as bar,
    ):
        task, logged = bar.add_task("Importing"), 0

        def show(report: imports.Report) -> None:
            nonlocal logged
            done = report.outcomes.total()
            news = f"{done:,} records"
            bar.update(
                task, description=news, completed=report.bytes_read, total=report.bytes_in_all
            )
            # A log gets a line now and then in place of a bar.
            if not console.is_terminal and done - logged >= LOGGED_EVERY:
                logged = done
                _tell(f"{news} so far")

        return imports.load(paths, sources, show, _tell)


def _summary(report: "Report") -> str:
    from clinagent.records.text import count_of

    lines = [
        f"{count_of(report.count(kind), kind)}: {report.outcomes[kind, 'added']:,} added, "
        f"{report.outcomes[kind, 'updated']:,} updated, "
        f"{report.outcomes[kind, 'kept']:,} already held in the same or a better copy."
        for kind in KINDS
        if report.count(kind)
    ] or ["No trials or papers were loaded."]
    if report.bad:
        lines.append(f"{count_of(report.bad, 'problem')}, named above.")
    if report.skipped:
        lines.append(f"Passed over {count_of(report.skipped, 'file')} of other kinds.")
    return "\n".join(lines)


def _tell(text: str) -> None:
    print(markup.printable(text), file=sys.stderr)
