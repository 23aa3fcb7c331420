"""Answers as Block Kit. All escaping and all of Slack's size limits live in this package.

Text goes out as `rich_text`, which Slack shows literally, and never as markup for it to parse.
"""

from bot.slack.blocks.answer import answer_messages, asked, note, shared_messages
from bot.slack.blocks.files import Labels, chart_labels, export_labels
from bot.slack.blocks.findings import finding_messages
from bot.slack.blocks.messages import Message
from bot.slack.blocks.trace import trace_view

__all__ = [
    "Labels",
    "Message",
    "answer_messages",
    "asked",
    "chart_labels",
    "export_labels",
    "finding_messages",
    "note",
    "shared_messages",
    "trace_view",
]
