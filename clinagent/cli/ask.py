"""`clinagent ask`: one question, one answer."""

from pathlib import Path
from typing import Annotated

import typer

from clinagent.cli.options import ConversationOption, OutOption, SampleOption, open_agent


def ask(
    question: Annotated[
        list[str] | None, typer.Argument(help="Quotes around it are optional.")
    ] = None,
    conversation: ConversationOption = None,
    files: Annotated[
        list[Path] | None,
        typer.Option("--file", "-f", help="A list of NCT IDs, or a FHIR record. Repeatable."),
    ] = None,
    csv: Annotated[Path | None, typer.Option(help="Save all the answer's trials here.")] = None,
    ris: Annotated[Path | None, typer.Option(help="Save the cited papers here.")] = None,
    ris_all: Annotated[
        Path | None, typer.Option(help="Save every paper and trial that was found here.")
    ] = None,
    xlsx: Annotated[Path | None, typer.Option(help="Save the answer's tables here.")] = None,
    docx: Annotated[Path | None, typer.Option(help="Save the answer as a brief here.")] = None,
    out: OutOption = Path(),
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")] = False,
    trace: Annotated[bool, typer.Option("--trace", help="Also show steps and evidence.")] = False,
    sample: SampleOption = False,
) -> None:
    """Answer one question. Exits with 1 if that fails, or if a file cannot be saved."""
    files = files or []
    if not question and not files:
        raise typer.BadParameter("Give a question, or a list with --file.")
    wanted = {"csv": csv, "ris": ris, "ris-all": ris_all, "xlsx": xlsx, "docx": docx}
    exports = {choice: path for choice, path in wanted.items() if path}
    _require_apart(list(exports.values()), files)

    from clinagent.cli import display, saving

    with open_agent(sample) as agent:
        with display.progress() as on_step:
            answer = agent.ask(" ".join(question or []), conversation, files=files, on_step=on_step)
        if as_json:
            display.show_json(answer)
        else:
            display.show_answer(answer)
            if trace:
                display.show_trace(answer)
        saved = [saving.save_charts(agent, answer, out)]
        for choice, path in exports.items():
            saved.append(saving.save_export(agent, answer, choice, path, out, replace=True))
    if not as_json:
        display.show_how_to_continue("ask", answer.conversation, sample=sample)
    if answer.status == "failed" or not all(saved):
        raise typer.Exit(1)


def _require_apart(exports: list[Path], files: list[Path]) -> None:
    """An export replaces what is at its path, which must not be the team's list."""
    for index, path in enumerate(exports):
        for other in [*files, *exports[:index]]:
            is_same = path.samefile(other) if path.exists() and other.exists() else path == other
            if is_same and not path.is_dir():
                raise typer.BadParameter(f"{path} is named twice, and would be overwritten.")
