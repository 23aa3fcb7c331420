"""The check of a colleague's message, as a private reply. Nothing in it is a link."""

from collections.abc import Sequence

from bot.chat.layout.text import Line, Span, bold, clip
from clinagent.answer import FICTIONAL, Finding
from clinagent.check.verdicts import WORST_FIRST, in_brief

MAX_FINDINGS = 30
TEXT_BYTES = 500
SMALL_PRINT = "Compared with the records by code. Unchecked means neither right nor wrong."


def finding_parts(findings: Sequence[Finding], *, fictional: bool = False) -> list[Line]:
    ranked = sorted(findings, key=lambda finding: WORST_FIRST.index(finding.verdict))
    lines = [Line([bold(in_brief(findings))]), *map(_line, ranked[:MAX_FINDINGS])]
    if fictional:
        lines.insert(0, Line([bold(FICTIONAL)]))
    if len(ranked) > MAX_FINDINGS:
        lines.append(Line([Span(f"Only the first {MAX_FINDINGS} are shown, unsupported first.")]))
    return [*lines, Line([Span(SMALL_PRINT)], "small")]


def _line(finding: Finding) -> Line:
    label = bold(f"{finding.verdict.capitalize()}: ")
    reason = Span(f"\n{clip(finding.reason, TEXT_BYTES)}".rstrip(), frozenset({"italic"}))
    return Line([label, Span(clip(finding.sentence, TEXT_BYTES)), reason], "bullet")
