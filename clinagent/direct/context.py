"""What a follow-up can lean on, whether rules or a model gave the answers before it."""

from dataclasses import dataclass, field
from typing import Any

from clinagent.records.kinds import TRIAL
from clinagent.sources.query import TrialQuery
from clinagent.tools import Research
from clinagent.tools.lookup import MOST_READ


@dataclass(frozen=True)
class Earlier:
    query: TrialQuery | None = None
    total: int = 0
    tool: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)

    @property
    def is_paper_search(self) -> bool:
        return self.tool == "search_pubmed" and bool(self.arguments.get("query"))

    @property
    def is_search(self) -> bool:
        """The last answer was of whatever matched, and not of records that were named."""
        return bool(self.tool) and not self.arguments.keys() & {"nct_ids", "names", "pmids"}

    @property
    def next_page(self) -> int:
        return 1 if self.tool == "analyze_trials" else int(self.arguments.get("page") or 1) + 1


def earlier_in(research: Research) -> Earlier:
    notes = research.known
    call = None if research.attached else notes.last_call
    tool, arguments = (call.tool, call.arguments) if call else ("", {})
    shown = TRIAL.keys_among(notes.shown)
    was_read = tool == "search_trials" and arguments.keys() & {"nct_ids", "names"}
    if was_read and 1 < len(shown) <= MOST_READ:
        return Earlier(TrialQuery(nct_ids=shown), len(shown), tool, arguments)
    if notes.result_sets:
        latest = notes.result_sets[-1]
        return Earlier(latest.query, latest.total, tool, arguments)
    return Earlier(tool=tool, arguments=arguments)
