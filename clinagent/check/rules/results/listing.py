"""Judging a table's heading or row that is copied as a line, under the record's own names.

"Nausea → Placebo: 6/45 (13.3%) | Drug: 7/46 (15.2%)" leaves nothing to interpret, so it is looked
up rather than weighed like prose.
"""

import re
from collections.abc import Iterator

from clinagent.answer import Verdict
from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.results.facts import Fact, Topic
from clinagent.check.rules.results.ledger import Ledger
from clinagent.check.rules.results.quotes import as_written
from clinagent.check.rules.results.reasons import values_of
from clinagent.records.trial import Trial

_NUMBER = r"[-+<]?(?:\d[\d,]*\.?\d*|\.\d+)"
_CELL = re.compile(
    rf"(?P<group>.+?)(?: \(n ?= ?(?P<size>[\d,]+)\))?: (?P<value>{_NUMBER})"
    rf"(?:/(?P<out_of>[\d,]+)(?: \((?P<share>{_NUMBER})%\))?)?"
    rf"(?: \((?:(?:(?P<spread_name>S[DE]|geometric CV)|unnamed spread) "
    rf"(?:(?P<spread>{_NUMBER})|NA))?"
    r"(?:; )?(?:(?:(?P<limits_name>[\d.]+% CI|IQR|range)|unnamed limits) "
    rf"(?:(?P<lower>{_NUMBER})|NA) to (?:(?P<upper>{_NUMBER})|NA))?\))?\.?"
)
_RATE = rf"(not reported|[\d,]+/[\d,]+(?: \({_NUMBER}%\))?)"
_TOTALS = re.compile(
    rf"(.+): deaths \(all causes\) {_RATE}; any serious {_RATE}; any non-serious {_RATE}\.?"
)
_DISPERSIONS = {
    "SD": "deviation",
    "SE": "error",
    "geometric CV": "geometric",
    "IQR": "quartile",
    "range": "full range",
}
_ROW = re.compile(r"(?:left because of: )?(?P<name>.*?)(?: \((?P<rank>(?:non-)?serious)\))?")
_SERIOUSNESS = re.compile(r"(?:non-?)?serious")
_HEADING_WORDS = re.compile(
    r"\b(?:outcome|end ?point|(?:baseline )?measure|period|time ?frame|n counts \w+|participants"
    r"|(?:other )?pre-specified)\b|\W"
)
_POSITION = re.compile(r"^([a-z\- ]+) \d+:")


def judge_listing(clause: Clause, ledger: Ledger) -> Judgement | None:
    """One judgement on the whole clause, if it is such a line."""
    text = as_written(clause.text)
    if _is_heading(text.lower(), ledger):
        return Judgement(
            0, len(clause.text), "supported", "The record has that title.", is_title=True
        )
    if totals := _TOTALS.fullmatch(text):
        return _judge_totals(totals, len(clause.text), ledger)
    label, _, listed = _without_notes(text, ledger.trial).rpartition(" → ")
    cells = [cell for part in listed.split(" | ") if (cell := _CELL.fullmatch(part))]
    if len(cells) <= listed.count(" | "):
        return None
    groups = {cell["group"] for cell in cells}
    context = as_written(clause.context).lower()
    heading = max(
        (heading for heading in ledger.headings if heading in context), key=len, default=""
    )
    topics = [
        topic
        for topic in _rows_meant(label.lower(), heading, context, ledger)
        if groups <= {as_written(fact.group) for fact in topic.facts}
    ]
    right = [topic for topic in topics if all(_is_in(cell, topic) for cell in cells)]
    # With no table named, a row that differs may only be the wrong one.
    if not right and not any(heading or topic.table == "harm" for topic in topics):
        return None
    verdict: Verdict = "supported" if right else "unsupported"
    return Judgement(0, len(clause.text), verdict, values_of((right or topics)[0]), is_title=True)


def _without_notes(text: str, trial: Trial) -> str:
    """Only the record's own notes go, so that no figure can hide in an invented one."""
    if "note: " not in text or not trial.results:
        return text
    measures = (*trial.results.outcomes, *trial.results.baseline)
    notes = [value.comment for measure in measures for value in measure.measurements]
    notes += [row.note for row in trial.results.flow]
    notes += [event.notes for event in trial.harms.events] if trial.harms else []
    for note in sorted(set(map(as_written, filter(None, notes))), key=len, reverse=True):
        copied = rf"(?:sponsor's )?note: {re.escape(note)}\.?"
        text = re.sub(rf" \({copied}\)|; {copied}(?=\))", "", text) if note in text else text
    return text


def _judge_totals(line: re.Match[str], end: int, ledger: Ledger) -> Judgement | None:
    """One group's deaths, serious events and other events."""
    topics = {topic.rank: topic for topic in ledger.topics if topic.table == "harm total"}
    reasons = []
    for rank, rate in zip(("", "serious", "nonserious"), line.groups()[1:], strict=True):
        if not (cell := _CELL.fullmatch(f"{line[1]}: {rate}")):
            continue
        if rank not in topics or line[1] not in map(as_written, topics[rank].groups):
            return None
        reasons.append(values_of(topics[rank]))
        if not _is_in(cell, topics[rank]):
            return Judgement(0, end, "unsupported", reasons[-1], is_title=True)
    return Judgement(0, end, "supported", " ".join(reasons), is_title=True) if reasons else None


def _is_heading(text: str, ledger: Ledger) -> bool:
    for heading, topics in ledger.headings.items():
        for topic in topics if heading and heading in text else ():
            rest = _POSITION.sub(r"\1", text.replace(heading, " ", 1))
            for part in (topic.time_frame, topic.posted_unit, topic.statistic, topic.rank):
                rest = rest.replace(as_written(part).lower(), "", 1)
            if not _HEADING_WORDS.sub("", rest.replace("count of", "")) and text.endswith(":"):
                return True
    return False


def _rows_meant(label: str, heading: str, context: str, ledger: Ledger) -> Iterator[Topic]:
    """The rows with that label, in the table that the lead-in names."""
    row = _ROW.fullmatch(label)
    if not row:
        return
    stated = {kind.replace("-", "") for kind in _SERIOUSNESS.findall(row["rank"] or context)}
    # An outcome's rows, such as "Week 12", mean nothing without its title.
    topics = (
        ledger.headings[heading]
        if heading
        else [topic for topic in ledger.topics if topic.row and topic.table != "outcome"]
    )
    timely = [t for t in topics if t.time_frame and as_written(t.time_frame).lower() in context]
    for topic in timely or topics:
        is_of_kind = topic.table != "harm" or not stated or topic.rank in stated
        name = as_written(topic.row).lower()
        # Markdown takes a leading ">" for a quotation.
        if is_of_kind and {name, name.lstrip("> ")} & {label, row["name"]}:
            yield topic


def _is_in(cell: re.Match[str], topic: Topic) -> bool:
    name = cell["spread_name"] or cell["limits_name"] or ""
    if _DISPERSIONS.get(name, name.removesuffix(" CI")) not in topic.dispersion.lower():
        return False
    return any(
        as_written(fact.group) == cell["group"] and _has_values(cell, fact, topic)
        for fact in topic.facts
    )


def _has_values(cell: re.Match[str], fact: Fact, topic: Topic) -> bool:
    posted = {
        "size": fact.out_of,
        "value": fact.value,
        "out_of": fact.out_of,
        "share": topic.share(fact),
        "spread": fact.spread,
        "lower": fact.limits[0],
        "upper": fact.limits[1],
    }
    return all(_is_written(cell[part], value) for part, value in posted.items() if cell[part])


def _is_written(written: str, value: float | None) -> bool:
    if value is None:
        return False
    amount = float(written.lstrip("<").replace(",", ""))
    if written.startswith("<"):
        return value < amount
    return abs(value - amount) <= 10.0 ** -len(written.partition(".")[2]) / 2 + 1e-9
