"""The reasoning behind an answer, as a modal."""

from bot.chat.layout import reasoning
from bot.slack.blocks.text import Block, modal, plain_text, rich_text
from clinagent.answer import Answer


def trace_view(answer: Answer) -> Block:
    blocks = (block for block in map(rich_text, reasoning.groups(answer)) if block["elements"])
    summary = {"type": "context", "elements": [plain_text(reasoning.summary(answer))]}
    return modal("Reasoning", [*blocks, summary])
