"""A whole text's findings in one line, for any front end."""

from collections import Counter
from collections.abc import Sequence

from clinagent.answer import Finding, Verdict
from clinagent.records.text import count_of

WORST_FIRST: tuple[Verdict, ...] = ("unsupported", "unchecked", "supported")


def in_brief(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.verdict for finding in findings)
    parts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in WORST_FIRST)
    return f"{count_of(len(findings), 'sentence')}: {parts}."
