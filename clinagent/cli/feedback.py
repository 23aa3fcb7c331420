"""`clinagent feedback`: the votes on answers, each with its question and trace."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from clinagent.cli.options import open_agent

if TYPE_CHECKING:
    from clinagent.answer import Answer
    from clinagent.state.feedback import Rating


def feedback(
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list instead.")] = False,
) -> None:
    """List the thumbs up and down from Slack and Teams, newest first."""
    from clinagent.cli import display
    from clinagent.state.feedback import Feedback

    with open_agent(sample=False) as agent:
        rated = Feedback(agent.store).all()
    if as_json:
        print(json.dumps([_as_json(*pair) for pair in rated], indent=2))
        return
    for rating, answer in rated:
        heading = f"Thumbs {rating.vote} · {rating.asker} · {rating.at:%Y-%m-%d %H:%M} UTC"
        display.say(heading, "bold green" if rating.vote == "up" else "bold red")
        if rating.comment:
            display.say(_labelled("Comment", rating.comment))
        if answer:
            display.say(_labelled("Question", answer.question))
            display.say(_labelled("Answer", answer.text))
            display.show_trace(answer)
        else:
            display.say("The question and its answer have been erased.")
        display.say("")
    ups = sum(rating.vote == "up" for rating, _ in rated)
    display.say(f"{ups} up, {len(rated) - ups} down." if rated else "No feedback yet.")


def _labelled(label: str, text: str) -> str:
    """Indented, so that no line of it can pass for another entry."""
    return f"{label}: " + "\n    ".join(text.splitlines())


def _as_json(rating: "Rating", answer: "Answer | None") -> dict[str, Any]:
    return {
        "vote": rating.vote,
        "comment": rating.comment,
        "person": rating.asker,
        "at": rating.at.isoformat(),
        "conversation": rating.conversation,
        "question": answer and answer.question,
        "answer": answer and answer.markdown,
        "model": answer and answer.model,
        "steps": [step.model_dump(mode="json") for step in answer.steps] if answer else [],
    }
