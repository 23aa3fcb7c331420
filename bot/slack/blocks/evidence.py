"""The evidence for an answer, as a modal with as many pages as it needs."""

import json

from bot.chat.layout.findings import evidence_groups
from bot.slack.blocks.buttons import button
from bot.slack.blocks.messages import pack
from bot.slack.blocks.text import Block, modal
from clinagent.answer import Answer
from clinagent.styled.text import Line

TURNS = {"evidence_previous": ("Previous", -1), "evidence_next": ("Next", 1)}

# A modal holds 100 blocks and 250 kB of JSON.
PAGE_BLOCKS = 90
PAGE_BYTES = 200_000


def evidence_view(answer: Answer, page: int = 0) -> Block:
    pages = pages_of(evidence_groups(answer))
    turns = [
        button(action, label, str(page + step))
        for action, (label, step) in TURNS.items()
        if 0 <= page + step < len(pages)
    ]
    title = f"Evidence, {page + 1} of {len(pages)}" if turns else "Evidence"
    blocks = pages[page] + ([{"type": "actions", "elements": turns}] if turns else [])
    return modal(title, blocks) | {"private_metadata": json.dumps([answer.id, answer.conversation])}


def pages_of(groups: list[list[Line]]) -> list[list[Block]]:
    pages: list[list[Block]] = [[]]
    used = 0
    for group in groups:
        for block in (block for message in pack(group) for block in message.blocks):
            size = len(json.dumps(block))
            if len(pages[-1]) == PAGE_BLOCKS or used + size > PAGE_BYTES:
                pages.append([])
                used = 0
            pages[-1].append(block)
            used += size
    return pages
