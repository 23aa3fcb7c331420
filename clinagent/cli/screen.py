"""`clinagent screen`: a worksheet of trials for one patient."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from clinagent.cli.options import ConversationOption, SampleOption, open_agent


class Sex(StrEnum):
    FEMALE = "female"
    MALE = "male"


def screen(
    note: Annotated[
        list[str] | None, typer.Argument(help="The patient, in words, with no identifier.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--file", "-f", help="A FHIR R4 bundle or NDJSON file.")
    ] = None,
    trials: Annotated[
        list[str] | None, typer.Option("--trial", "-t", help="An NCT ID or a name. Repeatable.")
    ] = None,
    conditions: Annotated[
        list[str] | None, typer.Option("--condition", help="One to search for. Repeatable.")
    ] = None,
    medicines: Annotated[
        list[str] | None, typer.Option("--medicine", help="One that is taken. Repeatable.")
    ] = None,
    age: Annotated[float | None, typer.Option(min=0, max=130, help="In years.")] = None,
    sex: Annotated[Sex | None, typer.Option(case_sensitive=False)] = None,
    near: Annotated[str | None, typer.Option(help="A city, for sites within 50 miles.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=50, help="How many trials to read.")] = 10,
    conversation: ConversationOption = None,
    xlsx: Annotated[Path | None, typer.Option(help="Save every criterion's verdict here.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")] = False,
    sample: SampleOption = False,
) -> None:
    """Pre-screen one patient against trials, criterion by criterion. Exits with 1 if that fails."""
    if not (note or file or conditions or trials):
        raise typer.BadParameter("Describe the patient, or give --file or --condition.")
    if note and file:
        raise typer.BadParameter("Give a description or --file, and not both.")
    if xlsx and file and xlsx.exists() and file.exists() and xlsx.samefile(file):
        raise typer.BadParameter(f"{xlsx} is named twice, and would be overwritten.")

    from clinagent.cli import display, saving
    from clinagent.screening.request import Form

    form = Form.model_validate(
        {"conditions": conditions or [], "medicines": medicines or [], "age": age, "sex": sex}
    )
    with open_agent(sample) as agent:
        with display.progress() as on_step:
            answer = agent.screen(
                file or " ".join(note or []),
                trials or (),
                near,
                limit,
                form=form,
                conversation=conversation,
                on_step=on_step,
            )
        if as_json:
            display.show_json(answer)
        else:
            display.show_answer(answer)
        is_saved = not xlsx or saving.save_export(agent, answer, "xlsx", xlsx, Path(), replace=True)
    if answer.model and not as_json:
        display.show_how_to_continue("ask", answer.conversation, sample=sample)
    if answer.status == "failed" or not is_saved:
        raise typer.Exit(1)
