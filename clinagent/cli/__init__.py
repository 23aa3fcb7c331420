"""Internal: the `clinagent` command. Commands import what is slow late, to keep `--help` quick."""

import atexit
import gc
import io
import logging
import sys

import typer

from clinagent import faults, markup
from clinagent.cli import (
    ask,
    chat,
    check,
    doctor,
    drug,
    evaluate,
    feedback,
    importing,
    mcp,
    migrate,
    screen,
    stats,
)

app = typer.Typer(
    help="Cited answers about clinical trials, from ClinicalTrials.gov and PubMed.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # Typer's tracebacks can show local variables, and those hold keys.
    pretty_exceptions_enable=False,
)
app.command()(ask.ask)
app.command()(chat.chat)
app.command()(check.check)
app.command()(drug.drug)
app.command()(screen.screen)
app.command("import")(importing.import_records)
app.command()(feedback.feedback)
app.command()(stats.stats)
app.command("eval")(evaluate.evaluate)
app.command()(mcp.mcp)
app.command()(migrate.migrate)
app.command()(doctor.doctor)


@app.callback()
def _warn(context: typer.Context) -> None:
    from clinagent import ignored_settings

    # The doctor says it in its report.
    if context.invoked_subcommand != "doctor":
        for warning in ignored_settings.warnings():
            print(markup.printable(warning), file=sys.stderr)


def main() -> None:
    # At its default pace, the collector nearly doubles the CPU time of a large search.
    gc.set_threshold(100_000)
    # Nor need it walk every library once more, only for the process to end.
    atexit.register(gc.freeze)
    # Whatever is only worth a warning is in the answer already.
    logging.basicConfig(level=logging.ERROR, format="%(message)s")
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="clinagent")
    except Exception as error:
        if (explained := faults.explain(error)) is None:
            raise
        print(markup.printable(explained), file=sys.stderr)
        sys.exit(1)
