"""The words that all charts share."""

import re

from clinagent.records.text import clip
from clinagent.records.trial import Trial

ALT_TEXT_LIMIT = 999


def alt_text(kind: str, title: str, items: list[str], note: str, source: str) -> str:
    """The note, the source, and as many whole items as fit beside them."""
    opening = f"{kind}: {clip(title, 120).rstrip('.')}."
    closing = sentences(clip(note, 420), source and f"Source: {clip(source, 160)}")
    for shown in range(len(items), 0, -1):
        rest = [f"{len(items) - shown} more in the picture"] if shown < len(items) else []
        text = sentences(opening, "; ".join([*items[:shown], *rest]), closing)
        if len(text) <= ALT_TEXT_LIMIT:
            return text
    return sentences(opening, closing)


def sentences(*parts: str) -> str:
    return " ".join(part if part.endswith((".", "…")) else f"{part}." for part in parts if part)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value == int(value) or abs(value) >= 1000 else f"{value:.4g}"


def trial_name(trial: Trial) -> str:
    """The id comes first, so that cutting a long name never loses it."""
    # Some sponsors leave the acronym field empty and end the title with it.
    ending = re.search(r"\(([A-Z]{4,}[\w -]{0,20})\)\.?$", trial.title)
    short = trial.acronym or (f"…({ending[1]})" if ending else trial.title)
    return f"{trial.id} {short}".strip()
