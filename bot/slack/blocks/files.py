"""The words that go with an uploaded file."""

from typing import Any

from bot.slack.blocks.text import clip, escape
from clinagent.answer import Chart
from clinagent.markup import printable

TITLE_BYTES = 200
ALT_TEXT_BYTES = 1_000
COMMENT_BYTES = 3_000

Labels = dict[str, Any]
"""Any of `title`, `alt_txt` and `initial_comment`, as Slack names them."""


def chart_labels(chart: Chart) -> Labels:
    return {
        "title": clip(printable(chart.title), TITLE_BYTES),
        "alt_txt": clip(printable(chart.alt_text), ALT_TEXT_BYTES),
    }


def export_labels(note: str) -> Labels:
    return {"initial_comment": escape(clip(note, COMMENT_BYTES))} if note else {}
