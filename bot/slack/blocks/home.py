"""The Home tab: how to ask, the person's watches, and the notices that our sources ask for."""

from collections.abc import Sequence

from bot.chat.layout.watches import HOW_TO, name_of
from bot.slack import wording
from bot.slack.blocks.buttons import button
from bot.slack.blocks.text import Block, plain_text, rich_text
from clinagent.styled.text import Line, Span, unstyled
from clinagent.watch import Watch

UNWATCH = "unwatch"
MAX_BLOCKS = 100
CODE = frozenset({"code"})
REGISTRY_TERMS = "https://clinicaltrials.gov/about-site/terms-conditions"
NCBI_POLICIES = "https://www.ncbi.nlm.nih.gov/home/about/policies/"
FDA_TERMS = "https://open.fda.gov/terms/"


def home_view(watches: Sequence[Watch]) -> Block:
    commands = [Line([Span(c, CODE), Span(f"  {use}")], "bullet") for c, use in wording.COMMANDS]
    before = [_header("How to ask"), rich_text([Line([Span(wording.HOW_TO_ASK)]), *commands])]
    after = [_header("About the data"), rich_text(_notices())]
    room = MAX_BLOCKS - len(before) - len(after)
    return {"type": "home", "blocks": [*before, *_watches(watches)[:room], *after]}


def _watches(watches: Sequence[Watch]) -> list[Block]:
    if not watches:
        return [_section(f"You have no watches. {HOW_TO.format('/clinagent ')}")]
    rows = [
        _section(f"{watch.number}. {unstyled(name_of(watch))}")
        | {"accessory": button(UNWATCH, "Unwatch", watch.id)}
        for watch in watches
    ]
    return [_header("Your watches"), *rows]


def _notices() -> list[Line]:
    registry = (
        "Trial data come from ClinicalTrials.gov, a service of the US National Library of "
        "Medicine (NLM). Each answer gives the date on which the registry processed its data. "
        "I shorten, count and summarise the records, sometimes with an AI model, so an answer "
        "is not the registry's own text. Its contact details must not be used for promotion. "
    )
    pubmed = "Papers come from PubMed, which NCBI runs. Abstracts may be under copyright. "
    fda = (
        "Labels and approvals, where they are turned on, come from openFDA and cover the United "
        "States only. Do not rely on openFDA to make decisions regarding medical care: assume that "
        "all its results are unvalidated. "
    )
    return [
        Line([Span(registry), Span("ClinicalTrials.gov terms", url=REGISTRY_TERMS)]),
        Line([Span(pubmed), Span("NCBI's disclaimer and copyright notice", url=NCBI_POLICIES)]),
        Line([Span(fda), Span("openFDA's terms", url=FDA_TERMS)]),
        Line([Span("NLM, NCBI and FDA do not endorse ClinAgent. Answers are not medical advice.")]),
    ]


def _header(text: str) -> Block:
    return {"type": "header", "text": plain_text(text)}


def _section(text: str) -> Block:
    return {"type": "section", "text": plain_text(text)}
