"""The latest result of each test, with its date. Results that disagree are both shown."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from clinagent.records.text import first_few
from clinagent.screening.fhir import codes, quantities
from clinagent.screening.fhir.allowed import Concept, Observation, Quantity, Result, instant
from clinagent.screening.fhir.chart import DIED, UNNAMED, Chart
from clinagent.screening.fhir.file import FhirError
from clinagent.screening.profile import PatientFact

# Longer text in a result's place is a note.
LONGEST_TEXT = 60
MOST_PARTS = 6
CONFLICT = "The file holds conflicting latest results for: {}."
IMPLAUSIBLE = "The file holds an implausible result for: {}."

_UNDATED = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Reading:
    """One value: an observation's own, or that of a component which is a measurement."""

    of: Observation
    result: Result
    code: Concept
    qualifiers: list[Result]
    """Components that say what the value is of, as a gene does for a variant."""

    @property
    def when(self) -> str:
        return self.of.taken or self.of.issued or ""

    @cached_property
    def time(self) -> datetime:
        return instant(self.when) if self.when else _UNDATED

    @property
    def test(self) -> tuple[str, ...]:
        about = [self.of.body_site, *(each.value_codeable_concept for each in self.qualifiers)]
        # A component with a code such as "Score" means nothing without its observation's.
        parent = [] if codes.standard(self.code) else [self.of.code]
        return tuple(codes.key(each) for each in [self.code, *parent, *about] if each)


def read(chart: Chart) -> list[PatientFact]:
    by_test: defaultdict[tuple[str, ...], list[Reading]] = defaultdict(list)
    for observation in chart.entries(Observation, "Observation"):
        if observation.code and observation.code.codes & codes.CAUSE_OF_DEATH:
            raise FhirError(DIED)
        # It may be about someone else, such as a foetus or a donor.
        if not any(_is_a_person(each.reference) for each in observation.focus):
            for reading in _readings(observation, chart):
                test = reading.test
                by_test[test] = _latest([*by_test[test], reading])
    latest = sorted(by_test.values(), key=lambda tied: tied[0].time, reverse=True)
    facts = []
    doubts: defaultdict[str, list[str]] = defaultdict(list)
    for tied in chart.at_most(latest, "results"):
        if name := _name(tied[0], chart):
            fact, doubt = _fact(name, tied, chart)
            facts.append(fact)
            doubts[doubt].append(name)
        else:
            chart.left_out[UNNAMED] += 1
    chart.notices += [doubt.format(first_few(names, 8)) for doubt, names in doubts.items() if doubt]
    return facts


def _is_a_person(reference: str) -> bool:
    return "Patient/" in reference or "RelatedPerson/" in reference


def _readings(observation: Observation, chart: Chart) -> Iterator[Reading]:
    parts = [each for each in observation.component if _has_value(each, chart)]
    qualifiers = []
    if _has_value(observation, chart):
        if observation.value_codeable_concept:
            qualifiers = [each for each in parts if _amount(each) is None]
            parts = [each for each in parts if _amount(each) is not None]
        yield Reading(observation, observation, observation.code or Concept(), qualifiers)
    for part in parts:
        yield Reading(observation, part, part.code or Concept(), [])


def _has_value(result: Result, chart: Chart) -> bool:
    if len(result.value_string) > LONGEST_TEXT:
        chart.left_out["of long free text"] += 1
        return False
    others = (result.value_codeable_concept, result.value_range, result.value_ratio)
    is_given = _amount(result) or result.value_string or result.value_boolean is not None
    return not result.data_absent_reason and bool(is_given or any(others))


def _amount(result: Result) -> Quantity | None:
    if result.value_integer is not None:
        return Quantity(value=result.value_integer)
    quantity = result.value_quantity
    return quantity if quantity and quantity.value is not None else None


def _latest(readings: list[Reading]) -> list[Reading]:
    """The last, and after it those that cannot be told to be earlier."""
    last, *others = sorted(readings, key=lambda each: each.time, reverse=True)
    tied = [last] + [
        each
        for each in others
        if each.time == last.time or (each.when and last.when.startswith(each.when))
    ]
    corrected = [each for each in tied if each.of.status in ("amended", "corrected")]
    return (corrected or tied)[:MOST_PARTS]


def _name(reading: Reading, chart: Chart) -> str:
    name, site = chart.labels.name_or_code(reading.code), chart.labels.name(reading.of.body_site)
    if reading.result is not reading.of and not codes.standard(reading.code):
        name = ", ".join(filter(None, [chart.labels.name_or_code(reading.of.code), name]))
    return f"{name} ({site})" if name and site else name


def _fact(name: str, tied: list[Reading], chart: Chart) -> tuple[PatientFact, str]:
    """The fact, and any notice that it calls for."""
    reading, labels = tied[0], chart.labels
    values = list(dict.fromkeys(_value(each.result, chart) for each in tied))
    amount = _amount(reading.result)
    amount = amount and quantities.metric(amount, labels)
    unit = quantities.unit_of(amount, labels) if amount else ""
    exact = amount.value if amount and not amount.comparator else None
    doubt, remarks = "", [_normal(reading.result, chart)]
    if len(values) > 1 and amount:
        doubt, remarks = CONFLICT, ["conflicting results, either of which may be right"]
    elif exact is not None and _is_implausible(reading.code, exact, unit):
        doubt, remarks = IMPLAUSIBLE, ["implausible, so the value is unknown"]
    remarks += [
        f"{labels.name_or_code(each.code)}: {_value(each, chart)}"
        for each in reading.qualifiers[:MOST_PARTS]
    ]
    remarks += ["preliminary"] * (reading.of.status == "preliminary")
    day = chart.day(reading.when)
    when = (day if reading.of.taken else f"reported {day}") if day else "undated"
    text = "; ".join(filter(None, [f"{name}: {' and '.join(values)}", *remarks, when]))
    value = None if doubt or exact is None else float(quantities.number(exact))
    return PatientFact(text=text, kind="observation", value=value, unit=unit, date=day), doubt


def _value(result: Result, chart: Chart) -> str:
    labels = chart.labels
    if amount := _amount(result):
        written = quantities.said(amount, labels)
        in_metric = quantities.said(quantities.metric(amount, labels), labels)
        return written if written == in_metric else f"{in_metric} ({written})"
    if span := result.value_range:
        return _between(span.low, span.high, chart)
    if ratio := result.value_ratio:
        return ":".join(quantities.said(q, labels) for q in (ratio.numerator, ratio.denominator))
    if result.value_boolean is not None:
        return "yes" if result.value_boolean else "no"
    named = labels.name_or_code(result.value_codeable_concept) or labels.free(result.value_string)
    return named or "a code with no name"


def _normal(result: Result, chart: Chart) -> str:
    """Several normal ranges are for different people, and none can be chosen."""
    ranges = [
        each for each in result.reference_range if not each.type or "normal" in each.type.codes
    ]
    span = _between(ranges[0].low, ranges[0].high, chart) if len(ranges) == 1 else ""
    return span and f"normal range {span}"


def _between(low: Quantity | None, high: Quantity | None, chart: Chart) -> str:
    least, most = quantities.said(low, chart.labels), quantities.said(high, chart.labels)
    if least and most:
        return f"{least} to {most}"
    return (least and f"from {least}") or (most and f"up to {most}")


def _is_implausible(code: Concept, value: float, unit: str) -> bool:
    bounds = filter(None, (codes.PLAUSIBLE.get((each, unit)) for each in code.codes))
    return any(not least <= value <= most for least, most in bounds)
