"""`clinagent ask`: one question, one answer."""

import json
from typing import Annotated

import typer

ConversationOption = Annotated[
    str | None,
    typer.Option("--conversation", "-c", metavar="ID", help="Continue or start this conversation."),
]


def ask(
    question: Annotated[list[str], typer.Argument(help="Quotes around it are optional.")],
    conversation: ConversationOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")] = False,
    trace: Annotated[bool, typer.Option("--trace", help="Also show each step taken.")] = False,
) -> None:
    """Answer one question. Exits with 1 if that fails."""
    from clinagent import ClinAgent
    from clinagent.cli import screen

    with screen.progress() as on_step, ClinAgent() as agent:
        answer = agent.ask(" ".join(question), conversation, on_step=on_step)
    if as_json:
        print(json.dumps(answer.model_dump(mode="json") | {"markdown": answer.markdown}, indent=2))
    else:
        screen.show_answer(answer)
        if trace:
            screen.show_trace(answer)
        screen.show_how_to_continue("ask", answer.conversation)
    if answer.status == "failed":
        raise typer.Exit(1)
