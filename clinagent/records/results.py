"""Posted results: outcomes and their analyses, baseline, and participant flow."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

from clinagent.records.deferred import Deferred
from clinagent.records.numbers import posted_number
from clinagent.records.text import line
from clinagent.records.vocabulary import label

Raw = dict[str, Any]
Hypothesis = Literal[
    "superiority",
    "superiority or other",
    "non-inferiority",
    "equivalence",
    "non-inferiority or equivalence",
    "other",
]

_HYPOTHESES: dict[str, Hypothesis] = {
    "SUPERIORITY": "superiority",
    "SUPERIORITY_OR_OTHER": "superiority or other",
    "NON_INFERIORITY": "non-inferiority",
    "EQUIVALENCE": "equivalence",
    "NON_INFERIORITY_OR_EQUIVALENCE": "non-inferiority or equivalence",
}
_RATIO = re.compile(
    r"(?i:\bratio[ns]?\b|\brelative risk\b|^cox proportional hazards?$)|^(?:HR|OR|RR|IRR|GMR)$"
)
# "Difference in urine albumin ratio" and "relative risk reduction" have no effect at 0, not 1.
_NOT_A_RATIO = re.compile(
    r"diff|reduction|change in|slope|efficacy|\b1 ?[-−–]|minus|likelihood|normali[sz]ed ratio", re.I
)
_COMPOSITE = re.compile(
    r"composite|\bMACE\b|\band (?:cardiov|CV|hospit|death)|"
    r"\bor\b(?! (?:more|less|greater|higher|lower|above|below|better|worse|equal))",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Group:
    title: str
    """Unique within its table. Group ids mean nothing outside one table, so they are not kept."""
    description: str


@dataclass(frozen=True, slots=True)
class Measurement:
    """One group's value in one row. Figures are kept as posted, with their precision."""

    group: str
    row: str
    """Class and category, such as "Week 12 / Responder"; "" when there is one row."""
    analysed: int | None
    value: str
    """ "NA" when the sponsor could not give one, and then `comment` says why."""
    spread: str
    lower: str
    upper: str
    comment: str


@dataclass(frozen=True, slots=True)
class Analysis:
    groups: tuple[str, ...]
    """In the record's order, which does not say which group is the reference."""
    hypothesis: Hypothesis
    description: str
    method: str
    parameter: str
    estimate: str
    level: str
    one_sided: bool
    lower: str
    upper: str
    p_value: str
    """With its operator: "= 0.03", "< 0.001"."""
    spread: str
    margin: str
    """The sponsor's words on a test of non-inferiority or equivalence."""
    estimate_note: str
    """Where sponsors say which group is the reference, if they do."""
    comments: tuple[str, ...]

    @property
    def is_ratio(self) -> bool:
        """Whether the estimate is one at which 1 means no difference."""
        return bool(_RATIO.search(self.parameter)) and not _NOT_A_RATIO.search(self.parameter)


@dataclass(frozen=True, slots=True)
class Measure:
    """An outcome, or a baseline characteristic."""

    position: int
    """From 1, in the record's order."""
    kind: str
    """PRIMARY, SECONDARY, OTHER_PRE_SPECIFIED, POST_HOC or BASELINE."""
    title: str
    description: str
    population: str
    time_frame: str
    statistic: str
    unit: str
    dispersion: str
    analysed_unit: str
    """What `analysed` counts: participants, unless it is eyes, lesions and the like."""
    groups: tuple[Group, ...]
    analysed: dict[str, int | None]
    participants: dict[str, int | None]
    """The people that those eyes or lesions belong to; empty when `analysed` counts people."""
    measurements: tuple[Measurement, ...]
    analyses: tuple[Analysis, ...]

    @property
    def is_composite(self) -> bool:
        return names_a_composite(self.title)


@dataclass(frozen=True, slots=True)
class FlowRow:
    period: str
    step: str
    is_dropout: bool
    counts: dict[str, int | None]
    note: str


@dataclass(frozen=True, slots=True)
class Results:
    outcomes: tuple[Measure, ...]
    _baseline: Deferred[tuple[Measure, ...]]
    _flow: Deferred[tuple[FlowRow, ...]]
    flow_notes: str
    limitations: str

    @property
    def baseline(self) -> tuple[Measure, ...]:
        return self._baseline.value

    @property
    def flow(self) -> tuple[FlowRow, ...]:
        return self._flow.value


def names_a_composite(title: str) -> bool:
    """Whether it joins several events, so that its figures are those of none alone."""
    return bool(_COMPOSITE.search(title))


def parse_results(section: Raw) -> Results:
    outcomes = section.get("outcomeMeasuresModule", {}).get("outcomeMeasures", [])
    flow = section.get("participantFlowModule", {})
    caveats = section.get("moreInfoModule", {}).get("limitationsAndCaveats", {})
    return Results(
        outcomes=tuple(_measure(raw, position) for position, raw in enumerate(outcomes, 1)),
        _baseline=Deferred(_baseline, section.get("baselineCharacteristicsModule", {})),
        _flow=Deferred(_flow, flow),
        flow_notes=line(
            f"{flow.get('recruitmentDetails', '')} {flow.get('preAssignmentDetails', '')}"
        ),
        limitations=line(caveats.get("description")),
    )


def parse_groups(raw_groups: list[Raw]) -> dict[str, Group]:
    """Groups by their id in one table. Two with the same title are numbered."""
    seen: Counter[str] = Counter()
    groups = {}
    for raw in raw_groups:
        title = line(raw.get("title")) or "Unnamed group"
        seen[title] += 1
        unique = f"{title} (group {seen[title]})" if seen[title] > 1 else title
        groups[raw.get("id", "")] = Group(unique, line(raw.get("description")))
    return groups


def group_title(groups: dict[str, Group], group_id: str) -> str:
    return groups[group_id].title if group_id in groups else f"Unnamed group {group_id}"


def _baseline(module: Raw) -> tuple[Measure, ...]:
    shared = {key: module.get(key, []) for key in ("groups", "denoms")}
    return tuple(
        _measure({**shared, **raw, "type": "BASELINE"}, position)
        for position, raw in enumerate(module.get("measures", []), 1)
    )


def _measure(raw: Raw, position: int) -> Measure:
    groups = parse_groups(raw.get("groups", []))
    denominators = _denominators(raw, groups)
    unit = (raw.get("denomUnitsSelected") or raw.get("typeUnitsAnalyzed") or "participants").lower()
    if unit not in denominators:
        unit = next(iter(denominators), unit)
    analysed = denominators.get(unit, {})
    measurements = []
    for class_ in raw.get("classes", []):
        in_class = analysed | _denominators(class_, groups).get(unit, {})
        for category in class_.get("categories", []):
            row = " / ".join(filter(None, (line(class_.get("title")), line(category.get("title")))))
            for value in category.get("measurements", []):
                group = group_title(groups, value.get("groupId", ""))
                figures = ("value", "spread", "lowerLimit", "upperLimit", "comment")
                posted = (line(value.get(name)) for name in figures)
                measurements.append(Measurement(group, row, in_class.get(group), *posted))
    dispersion = raw.get("dispersionType", "")
    return Measure(
        position=position,
        kind=raw.get("type", ""),
        title=line(raw.get("title")),
        description=line(raw.get("description")),
        population=line(raw.get("populationDescription")),
        time_frame=line(raw.get("timeFrame")),
        statistic=label(raw.get("paramType", "")),
        unit=line(raw.get("unitOfMeasure")),
        # Baseline measures give a code here, and outcomes give words.
        dispersion=label(dispersion) if dispersion.isupper() else dispersion,
        analysed_unit=unit,
        groups=tuple(groups.values()),
        analysed=analysed,
        participants={} if unit == "participants" else denominators.get("participants", {}),
        measurements=tuple(measurements),
        analyses=tuple(_analysis(analysis, groups) for analysis in raw.get("analyses", [])),
    )


def _denominators(raw: Raw, groups: dict[str, Group]) -> dict[str, dict[str, int | None]]:
    """Each group's number analysed, by what is counted."""
    return {
        denom.get("units", "participants").lower(): _counts(
            denom.get("counts", []), "value", groups
        )
        for denom in raw.get("denoms", [])
    }


def _counts(entries: list[Raw], key: str, groups: dict[str, Group]) -> dict[str, int | None]:
    numbers = (
        (entry.get("groupId", ""), posted_number(str(entry.get(key, "")))) for entry in entries
    )
    return {group_title(groups, id_): None if n is None else int(n) for id_, n in numbers}


def _analysis(raw: Raw, groups: dict[str, Group]) -> Analysis:
    declared = raw.get("nonInferiorityType", "").removesuffix("_LEGACY")
    if not declared and raw.get("testedNonInferiority"):
        declared = "NON_INFERIORITY_OR_EQUIVALENCE"
    comments = (
        "pValueComment",
        "statisticalComment",
        "otherAnalysisDescription",
        "ciLowerLimitComment",
        "ciUpperLimitComment",
    )
    p_value = re.match(r"([<>=≤≥]*)\s*(.+)", line(raw.get("pValue")))
    spread = line(raw.get("dispersionValue"))
    return Analysis(
        groups=tuple(group_title(groups, group_id) for group_id in raw.get("groupIds", [])),
        hypothesis=_HYPOTHESES.get(declared, "other"),
        description=line(raw.get("groupDescription")),
        method=line(raw.get("statisticalMethod")),
        parameter=line(raw.get("paramType")),
        estimate=line(raw.get("paramValue")),
        level=line(raw.get("ciPctValue")),
        one_sided=raw.get("ciNumSides") == "ONE_SIDED",
        lower=line(raw.get("ciLowerLimit")),
        upper=line(raw.get("ciUpperLimit")),
        p_value=f"{p_value[1] or '='} {p_value[2]}" if p_value else "",
        spread=spread and f"{label(raw.get('dispersionType', 'SPREAD')).lower()} {spread}",
        margin=line(raw.get("nonInferiorityComment")),
        estimate_note=line(raw.get("estimateComment")),
        comments=tuple(line(raw[name]) for name in comments if raw.get(name)),
    )


def _flow(module: Raw) -> tuple[FlowRow, ...]:
    groups = parse_groups(module.get("groups", []))
    return tuple(
        FlowRow(
            period=line(period.get("title")),
            step=_step(line(step.get("type"))),
            is_dropout=steps == "dropWithdraws",
            counts=_counts(step.get(entries, []), "numSubjects", groups),
            note=_flow_note(step, step.get(entries, []), groups),
        )
        for period in module.get("periods", [])
        for steps, entries in (("milestones", "achievements"), ("dropWithdraws", "reasons"))
        for step in period.get(steps, [])
    )


def _flow_note(step: Raw, entries: list[Raw], groups: dict[str, Group]) -> str:
    by_group = [
        f"{group_title(groups, entry.get('groupId', ''))}: {entry['comment']}"
        for entry in entries
        if entry.get("comment")
    ]
    return line("; ".join(filter(None, [step.get("comment"), *by_group])))


def _step(name: str) -> str:
    return name.capitalize() if name in ("STARTED", "COMPLETED", "NOT COMPLETED") else name
