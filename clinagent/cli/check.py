"""`clinagent check`: any text against the trials and papers that it names."""

import json
import sys
import traceback
from pathlib import Path
from typing import Annotated

import typer

from clinagent import markup
from clinagent.cli.options import SampleOption, open_agent
from clinagent.errors import ClinAgentError

UNSUPPORTED, ERROR = 1, 2
MAX_BYTES = 1_000_000


def check(
    text: Annotated[
        list[str] | None, typer.Argument(help="Without it or --file, standard input is read.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--file", "-f", help="A text or Markdown file.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    reader: Annotated[
        bool, typer.Option("--reader", help="Have a model read it too. The text is sent to it.")
    ] = False,
    sample: SampleOption = False,
) -> None:
    """Check a text's figures against the records that it names.

    Exits with 1 if a sentence is unsupported, and with 2 if the check could not be made.
    """
    if text and file:
        raise typer.BadParameter("Give the text or --file, not both.")
    if not (text or file) and sys.stdin.isatty():
        raise typer.BadParameter("Give the text, or --file, or pipe it in.")

    from clinagent.answer import FICTIONAL, evidence
    from clinagent.cli import display

    try:
        words = " ".join(text) if text and text != ["-"] else _read(file)
        if not words.strip():
            raise ClinAgentError("There is no text to check.")
        with open_agent(sample) as agent:
            findings = agent.check(words, reader=reader, require_records=True)
    except Exception as error:
        # Left to Python, any failure would exit with the code that means "unsupported".
        is_explained = isinstance(error, ClinAgentError)
        problem = str(error) if is_explained else traceback.format_exc()
        print(markup.printable(problem), file=sys.stderr)
        raise typer.Exit(ERROR) from None
    if agent.settings.sample:
        display.say(FICTIONAL, "bold", stderr=as_json)
    if as_json:
        print(json.dumps([finding.model_dump() for finding in findings], indent=2))
    else:
        display.show_findings(
            findings,
            was_read=reader,
            fictional=agent.settings.sample,
            has_lines=evidence.lines_matter,
        )
    if any(finding.verdict == "unsupported" for finding in findings):
        raise typer.Exit(UNSUPPORTED)


def _read(file: Path | None) -> str:
    from clinagent.sources.uploads.delimited import decoded

    name = file or "Standard input"
    try:
        with file.open("rb") if file else sys.stdin.buffer as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise ClinAgentError(f"{name} cannot be read: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise ClinAgentError(f"{name} is over {MAX_BYTES:,} bytes. Check it in parts.")
    text = decoded(data)
    if "\0" in text or text.startswith("%PDF"):
        raise ClinAgentError(f"{name} is not plain text. Save it as text or Markdown.")
    return text
