"""A run as one HTML page that needs no script and no other file."""

from pathlib import Path
from typing import get_args

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup

from clinagent import markup
from clinagent.evaluation import table
from clinagent.evaluation.marking import Verdict
from clinagent.evaluation.scores import Figures
from clinagent.evaluation.sheets import CRITERIA

_CHARTED = {
    "Goal achievement": "phase1.goal_achievement",
    "Correctness": "phase1.correctness",
    "Plan quality": "phase2.plan_quality",
    "Tool-use efficiency": "phase2.tool_use_efficiency",
    "Expert assessment": "phase3.score",
    "Overall": "overall",
}
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable(["link", "image", "autolink", "reference"])
)


def html(summary: Figures) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["prose"] = _prose
    backends = list(summary["backends"].values())
    scores = {name: [table.figure(b, path) for b in backends] for name, path in _CHARTED.items()}
    rated: list[Figures] = [(backend["phase3"] or {}).get("criteria", {}) for backend in backends]
    page = environment.get_template("report.html").render(
        name=summary["set"],
        backends=summary["backends"],
        sections=table.sections(summary),
        scores=_measured(scores),
        criteria=_measured({name: [each.get(name) for each in rated] for name in CRITERIA}),
        verdicts=[name for name in get_args(Verdict) if any(b["phase1"][name] for b in backends)],
        questions=list(zip(*(backend["questions"] for backend in backends), strict=True)),
    )
    return markup.printable(page)


def _measured(rows: dict[str, list[float | None]]) -> dict[str, list[float | None]]:
    return {name: row for name, row in rows.items() if any(each is not None for each in row)}


def _prose(markdown: str) -> Markup:
    """Emphasis, lists and tables are drawn. Tags stay text, and links become their labels."""
    return Markup(_MARKDOWN.render(markup.LINK.sub(r"[\1]", markdown)))
