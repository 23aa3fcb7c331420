"""`clinagent drug`: a drug's US label and first approval, with no model."""

import uuid
from typing import Annotated

import typer

from clinagent.cli.options import ConversationOption, SampleOption, open_agent


def drug(
    name: Annotated[list[str], typer.Argument(help="A brand or a generic name.")],
    conversation: ConversationOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")] = False,
    sample: SampleOption = False,
) -> None:
    """Show a drug's US indications, boxed warning and first approval. Exits with 1 on a failure."""
    from clinagent.cli import by_rule, display

    with open_agent(sample) as agent, display.progress() as on_step:
        conversation = conversation or uuid.uuid4().hex
        answer = by_rule.answer(agent, "/drug", " ".join(name), conversation, on_step)
    if as_json:
        display.show_json(answer)
    else:
        display.show_answer(answer)
    if answer.status == "failed":
        raise typer.Exit(1)
