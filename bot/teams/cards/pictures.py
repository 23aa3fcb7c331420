"""A chart as a card that holds its picture, which Teams shows in every kind of conversation."""

from base64 import b64encode
from io import BytesIO

from bot.chat.platform import File
from bot.teams.cards import packing
from bot.teams.cards.elements import Element
from clinagent.markup import encodable, printable
from clinagent.styled.text import clip

# Teams takes a picture of up to 1024 pixels each way.
LONGEST_SIDE = 1024
# Twice the width that a chart is laid out for. A chart too tall for that is cut into strips.
LEAST_WIDTH = 780
SHOWN_WIDTH = "480px"
COLOURS = 64
ALT_TEXT_BYTES = 8_000


def card(chart: File) -> Element:
    first, *rest = (
        {"type": "Image", "url": f"data:image/png;base64,{b64encode(strip).decode()}"}
        | {"width": SHOWN_WIDTH, "spacing": "None"}
        for strip in _strips(chart.data)
    )
    words = clip(encodable(printable(f"{chart.title}. {chart.alt_text}")), ALT_TEXT_BYTES)
    return packing.card([first | {"altText": words}, *rest])


def _strips(png: bytes) -> list[bytes]:
    from PIL import Image

    drawn = Image.open(BytesIO(png)).convert("RGB")
    scale = min(max(LONGEST_SIDE / max(drawn.size), LEAST_WIDTH / drawn.width), 1)
    width, height = (round(side * scale) for side in drawn.size)
    fitted = drawn.resize((width, height), Image.Resampling.LANCZOS).quantize(COLOURS)
    strips = []
    for top in range(0, height, LONGEST_SIDE):
        fitted.crop((0, top, width, min(top + LONGEST_SIDE, height))).save(out := BytesIO(), "PNG")
        strips.append(out.getvalue())
    return strips
