"""`clinagent drug`: a drug's US label and first approval, with no model."""

import json
import uuid
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from clinagent.cli.options import ConversationOption, SampleOption, open_agent

if TYPE_CHECKING:
    from clinagent import Answer, ClinAgent
    from clinagent.service import OnStep


def drug(
    name: Annotated[list[str], typer.Argument(help="A brand or a generic name.")],
    conversation: ConversationOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")] = False,
    sample: SampleOption = False,
) -> None:
    """Show a drug's US indications, boxed warning and first approval. Exits with 1 on a failure."""
    from clinagent.cli import display

    with open_agent(sample) as agent, display.progress() as on_step:
        answer = look_up(agent, " ".join(name), conversation or uuid.uuid4().hex, on_step)
    if as_json:
        print(json.dumps(answer.model_dump(mode="json") | {"markdown": answer.markdown}, indent=2))
    else:
        display.show_answer(answer)
    if answer.status == "failed":
        raise typer.Exit(1)


def look_up(agent: "ClinAgent", name: str, conversation: str, on_step: "OnStep | None") -> "Answer":
    from clinagent import markup, privacy
    from clinagent.agent.graph import Question
    from clinagent.direct import drugs

    # The rule's own copy of the name is sent to openFDA, so it is redacted as the question is.
    redacted = privacy.without_placeholders(privacy.redact(markup.encodable(name)).text).strip()
    rule = partial(drugs.reply, redacted)
    asked = Question(uuid.uuid4().hex, conversation, f"/drug {name}", None, rule=rule)
    return agent.respond(asked, on_step=on_step)
