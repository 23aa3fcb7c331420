"""A message's newer blocks, redone in the ones that every workspace has."""

from collections.abc import Iterator, Sequence

from bot.slack.blocks.text import Block

# Naming the column beside each value reads best, while it leaves the message within its limit.
LABELS_CHARACTERS = 2_000


def classic(blocks: Sequence[Block]) -> list[Block]:
    return [redone for block in blocks for redone in _redone(block)]


def _redone(block: Block) -> Iterator[Block]:
    match block["type"]:
        case "table":
            yield _listed(block)
        case "container":
            pass  # The same steps are behind "Show reasoning".
        case _:
            yield block


def _listed(table: Block) -> Block:
    header, *rows = [[cell["elements"][0]["elements"] for cell in row] for row in table["rows"]]
    labels = ["".join(element["text"] for element in cell) + ": " for cell in header]
    if not rows or len("".join(labels)) * len(rows) > LABELS_CHARACTERS:
        labels, rows = [""] * len(header), [header, *rows]
    items = []
    for row in rows:
        elements: list[Block] = []
        for label, cell in zip(labels, row, strict=True):
            named = [{"type": "text", "text": label, "style": {"bold": True}}] if label else []
            elements += [{"type": "text", "text": " · "}, *named, *cell]
        items.append({"type": "rich_text_section", "elements": elements[1:]})
    bullets = {"type": "rich_text_list", "style": "bullet", "elements": items}
    return {"type": "rich_text", "elements": [bullets]}
