"""Sentences beside their records' lines: an answer's evidence, and the check of a message."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from clinagent.answer import FICTIONAL, Answer, Finding, evidence
from clinagent.check.verdicts import WORST_FIRST, in_brief
from clinagent.records import ids
from clinagent.records.numbers import find_numbers
from clinagent.records.text import count_of
from clinagent.styled import prose
from clinagent.styled.text import Line, Span, bold, clip

MAX_FINDINGS = 30
MAX_LINES = 3
TEXT_BYTES = 500
MARKS = {"supported": "✓", "unsupported": "✗", "unchecked": "?"}

_NUMBER = re.compile(r"(?<![\w.,])(\d+(?:[.,]\d+)*)")


@dataclass(frozen=True)
class ReaderOffer:
    """Goes under a check by rules, which the reader could make again."""

    check_id: str


def evidence_groups(answer: Answer) -> list[list[Line]]:
    """A summary, each sentence with all its lines, and small print. Nothing is left out."""
    was_read = answer.checked.was_read
    groups = [
        [
            _sentence(finding, prose.inline(finding.sentence), was_read),
            *_quoted(finding, answer.fictional),
        ]
        for finding in answer.findings
    ]
    return [_summary(answer.findings, answer.fictional), *groups, [_small_print(was_read)]]


def finding_parts(findings: Sequence[Finding], *, fictional: bool, was_read: bool) -> list[Line]:
    """The check of a colleague's message, which is shown as it was typed."""
    lines = _summary(findings, fictional)
    ranked = sorted(findings, key=lambda finding: WORST_FIRST.index(finding.verdict))
    for finding in ranked[:MAX_FINDINGS]:
        lines.append(_sentence(finding, [Span(clip(finding.sentence, TEXT_BYTES))], was_read))
        quoted = _quoted(finding, fictional) if evidence.lines_matter(finding) else []
        lines += quoted[:MAX_LINES]
        if rest := quoted[MAX_LINES:]:
            lines.append(Line([Span(f"and {count_of(len(rest), 'more line')}")], "bullet"))
    if len(ranked) > MAX_FINDINGS:
        lines.append(Line([Span(f"Only the first {MAX_FINDINGS} are shown, unsupported first.")]))
    return [*lines, _small_print(was_read)]


def _summary(findings: Sequence[Finding], fictional: bool) -> list[Line]:
    return [Line([bold(text)]) for text in [*[FICTIONAL] * fictional, in_brief(findings)]]


def _small_print(was_read: bool) -> Line:
    return Line([Span(evidence.method(was_read=was_read))], "small")


def _sentence(finding: Finding, words: list[Span], was_read: bool) -> Line:
    label = bold(f"{MARKS[finding.verdict]} {finding.verdict.capitalize()}: ")
    reason = clip(evidence.reason(finding, was_read=was_read), TEXT_BYTES)
    return Line([label, *words, Span(f"\n{reason}".rstrip(), frozenset({"italic"}))])


def _quoted(finding: Finding, fictional: bool) -> list[Line]:
    figures = _values(ids.without_ids(finding.sentence))
    lines = []
    for line in evidence.quotations(finding, fictional=fictional):
        source = [Span(line.record, url=line.url), Span(" ")] if line.record else []
        lines.append(Line([*source, *_highlighted(line.text, set(figures))], "bullet"))
    return lines


def _highlighted(text: str, figures: set[float]) -> Iterator[Span]:
    """The line, with the first of each of these figures in bold."""
    plain = ""
    for index, piece in enumerate(_NUMBER.split(text)):
        if index % 2 and (found := _values(piece) & figures):
            yield from (Span(plain), bold(piece))
            plain, figures = "", figures - found
        else:
            plain += piece
    yield Span(plain)


def _values(text: str) -> set[float]:
    numbers = [number for number in find_numbers(text) if not number.is_in_a_name]
    return {amount.value for number in numbers for amount in number.amounts}
