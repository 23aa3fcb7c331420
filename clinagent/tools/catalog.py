"""The tools by name. There are exactly three: a new ability is a new argument."""

from typing import Any

from clinagent.tools import analyze_trials, search_pubmed, search_trials
from clinagent.tools.tool import Tool

TOOLS: dict[str, Tool[Any]] = {
    search_trials.TOOL.name: search_trials.TOOL,
    analyze_trials.TOOL.name: analyze_trials.TOOL,
    search_pubmed.TOOL.name: search_pubmed.TOOL,
}
