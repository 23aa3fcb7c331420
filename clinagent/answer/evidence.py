"""Findings beside their lines, in the words that every front end shows."""

from collections.abc import Iterator
from dataclasses import dataclass

from clinagent.answer.findings import Finding
from clinagent.records import ids
from clinagent.records.kinds import as_shown

BY_THE_READER = (
    "A model read the text beside the records, and code compared its numbers. Under each "
    "sentence are the lines that the verdict rests on, or for an unchecked one the nearest."
)
BY_RULES = (
    "Compared with the records by code alone. Under each sentence are the nearest lines, which "
    "may not bear on it."
)
UNCHECKED = "Unchecked means neither right nor wrong."
NOT_READ = "The reader did not judge it, so rules did."
LONG_HEADING = 30


@dataclass(frozen=True)
class Quotation:
    record: str
    """Empty for a count, and where the line above is of the same record."""
    url: str
    text: str


def method(*, was_read: bool) -> str:
    return f"{BY_THE_READER if was_read else BY_RULES} {UNCHECKED}"


def reason(finding: Finding, *, was_read: bool) -> str:
    """A reader's reason for agreeing only retells the lines, and less exactly."""
    agrees = was_read and finding.verdict == "supported" and NOT_READ not in finding.reason
    return "" if agrees else " ".join(finding.reason.split())


def quotations(finding: Finding, *, fictional: bool) -> Iterator[Quotation]:
    """Its lines. A heading that the line above has too is shortened to an ellipsis."""
    last_record, last_line = "", ""
    for record, line in zip(finding.sources, finding.evidence, strict=False):
        if record and record == last_record:
            yield Quotation("", "", _after_shared_heading(line, last_line))
        elif record:
            yield Quotation(as_shown(record), "" if fictional else ids.url_of(record), line)
        else:
            yield Quotation("", "", f"Not from a record: {line}")
        last_record, last_line = record, line


def lines_matter(finding: Finding) -> bool:
    """In outside text, what is nearest to a sentence with no figure and no id is mostly noise."""
    return finding.verdict != "unchecked" or any(map(str.isdecimal, finding.sentence))


def _after_shared_heading(line: str, above: str) -> str:
    heading = line.rpartition(": ")[0]
    while heading and (not above.startswith(f"{heading}: ") or _is_in_brackets(heading)):
        heading = heading.rpartition(": ")[0]
    return f"…{line[len(heading) + 1 :]}" if len(heading) > LONG_HEADING else line


def _is_in_brackets(start: str) -> bool:
    return start.count("(") > start.count(")")
