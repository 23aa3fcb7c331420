"""The commands that code answers, whether or not there is a model."""

import uuid
from functools import partial

from clinagent import Answer, ClinAgent, markup, privacy
from clinagent.agent.graph import Question
from clinagent.direct import drugs, pooling
from clinagent.service import OnStep

RULES = {"/drug": drugs.reply, "/pool": pooling.reply}


def answer(
    agent: ClinAgent, command: str, words: str, conversation: str, on_step: OnStep | None
) -> Answer:
    # The rule's own copy of the words may go to a source, so it is redacted as the question is.
    redacted = privacy.without_placeholders(privacy.redact(markup.encodable(words)).text).strip()
    rule = partial(RULES[command], redacted)
    asked = Question(uuid.uuid4().hex, conversation, f"{command} {words}", None, rule=rule)
    return agent.respond(asked, on_step=on_step)
