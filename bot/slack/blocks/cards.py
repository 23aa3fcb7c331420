"""The card that a pasted link unfurls to. Unfurls take no `rich_text`, so it is plain text."""

from collections.abc import Callable, Iterable
from typing import Any

from bot.slack.blocks.text import Block, plain_text
from clinagent.records.article import Article
from clinagent.records.kinds import FULL_TEXT, PAPER, TRIAL, Kind
from clinagent.records.trial import Trial
from clinagent.styled.text import clip

TITLE_BYTES = 600
FACT_BYTES = 300
PREVIEW_BYTES = 100


def trial_card(trial: Trial, small_print: str) -> Block:
    why = f": {trial.why_stopped}" if trial.why_stopped else ""
    facts = {
        "Status": trial.status_text + why,
        "Phase": trial.phase.removeprefix("Phase "),
        "Enrolment": trial.enrollment_text,
        "Lead sponsor": trial.sponsor,
        "Primary completion": str(trial.primary_completion or ""),
        "Results": "posted" if trial.has_results else "none posted in the registry",
    }
    fields = [plain_text(clip(f"{k}: {v}", FACT_BYTES)) for k, v in facts.items() if v]
    blocks = [_section(trial.full_title) | {"fields": fields}, _small([trial.id, small_print])]
    return _card(trial.full_title, blocks)


def paper_card(article: Article, small_print: str) -> Block:
    warning = f"⚠ {article.warning}" if article.warning else ""
    blocks = [{"type": "header", "text": plain_text(clip(warning, 150))}] if warning else []
    blocks += [_section(text) for text in (article.title, article.byline) if text]
    blocks.append(_small([article.id, *article.nct_ids[:3], small_print]))
    return _card(": ".join(filter(None, [warning, article.title])), blocks)


CARDS: dict[Kind, Callable[[Any, str], Block]] = {
    TRIAL: trial_card,
    PAPER: paper_card,
    FULL_TEXT: paper_card,
}


def _card(title: str, blocks: list[Block]) -> Block:
    preview = {"type": "plain_text", "text": plain_text(clip(title, PREVIEW_BYTES))["text"]}
    return {"blocks": blocks, "preview": {"title": preview}}


def _section(text: str) -> Block:
    return {"type": "section", "text": plain_text(clip(text, TITLE_BYTES) or "Untitled")}


def _small(parts: Iterable[str]) -> Block:
    return {"type": "context", "elements": [plain_text(clip(" · ".join(parts), TITLE_BYTES))]}
