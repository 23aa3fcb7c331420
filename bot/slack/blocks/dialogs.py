"""What a button or a command opens: the sources, the comment box and a confirmation."""

import json
from typing import Any

from bot.slack import wording
from bot.slack.blocks.buttons import button
from bot.slack.blocks.text import Block, modal, plain_text, rich_text
from clinagent.answer import FICTIONAL, Answer, Citation
from clinagent.records.kinds import as_shown
from clinagent.state.feedback import MAX_COMMENT, Rating
from clinagent.styled.text import Line, Span, bold, clip

COMMENT = "comment"
FORGET = "forget"

# A modal holds 100 blocks and 250 kB of JSON, in which a byte of text can take three.
MAX_SOURCES = 90
ALL_TITLES_BYTES = 45_000
LINE_BYTES = 2_000


def sources_view(answer: Answer) -> Block:
    # Those with a warning first, so that none is below the fold or past the limit.
    citations = sorted(answer.citations, key=lambda citation: not citation.warning)[:MAX_SOURCES]
    room = min(LINE_BYTES, ALL_TITLES_BYTES // max(len(citations), 1))
    notes = [FICTIONAL] if answer.fictional else []
    if len(answer.citations) > MAX_SOURCES:
        notes.append(f"These are {MAX_SOURCES} of {len(answer.citations):,} sources.")
    notes += map(str, answer.coverage)
    blocks = [_source(citation, room) for citation in citations]
    if notes:
        small_print = plain_text(clip("\n".join(notes), LINE_BYTES))
        blocks.append({"type": "context", "elements": [small_print]})
    return modal("Sources", blocks)


def comment_view(rating: Rating) -> Block:
    box = {"type": "plain_text_input", "action_id": COMMENT, "multiline": True}
    field = {
        "type": "input",
        "block_id": COMMENT,
        "optional": True,
        "label": plain_text("What helped?" if rating.vote == "up" else "What was wrong?"),
        "hint": plain_text(wording.WHO_READS_FEEDBACK),
        "element": {**box, "max_length": MAX_COMMENT}
        | ({"initial_value": rating.comment[:MAX_COMMENT]} if rating.comment else {}),
    }
    saved = rich_text([Line([Span(f"Thank you. Your thumbs {rating.vote} is saved.")])])
    return modal("Feedback", [saved, field]) | {
        "callback_id": COMMENT,
        "submit": plain_text("Send"),
        "private_metadata": json.dumps([rating.answer_id, rating.conversation, rating.vote]),
    }


def notice_view(title: str, text: str) -> Block:
    return modal(title, [rich_text([Line([Span(text)])])])


def forget_prompt(request_id: str) -> dict[str, Any]:
    erase = button(FORGET, "Erase my data", request_id) | {"style": "danger"}
    blocks = [
        {"type": "section", "text": plain_text(wording.CONFIRM_FORGET)},
        {"type": "actions", "elements": [erase]},
    ]
    return {"text": wording.CONFIRM_FORGET, "blocks": blocks}


def _source(citation: Citation, room: int) -> Block:
    warning = [bold(f" ⚠ {citation.warning}.")] if citation.warning else []
    title = Span(f"\n{clip(citation.title, room)}")
    return rich_text([Line([Span(as_shown(citation.id), url=citation.url), *warning, title])])
