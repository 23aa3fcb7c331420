"""Every recorded study in every section, against a separate walk of its raw JSON."""

import gzip
import html
import json
import re
from collections import Counter

import pytest

from clinagent.analysis.sandbox import Sandbox
from clinagent.records.study import parse_trial
from clinagent.settings import Settings
from clinagent.sources import Sources
from clinagent.tools import Research
from clinagent.tools.notes import Notes
from clinagent.tools.sections import SECTIONS
from clinagent.tools.sections.focus import Focus
from clinagent.tools.sections.summary import headline

BUDGET = 11_000


@pytest.fixture(scope="module")
def studies(shared):
    with gzip.open(shared / "data" / "ctgov" / "studies.jsonl.gz") as lines:
        return [(raw, parse_trial(raw)) for raw in map(json.loads, lines)]


@pytest.fixture
def search(standin):
    research = Research(Sources(Settings()), Sandbox(), Notes())
    return lambda **arguments: research.call("search_trials", arguments)


def pages(trial, name, find=None):
    section = SECTIONS[name][1](trial, Focus(find))
    first = section.page(1, BUDGET)[0]
    count = re.search(r"\(Page 1 of (\d+)", first)
    return [
        first,
        *(section.page(n, BUDGET)[0] for n in range(2, int(count[1]) + 1 if count else 0)),
    ]


def key(text):
    """Letters and digits alone, so that names compare without the product's own cleaning."""
    return re.sub(r"[\W_]", "", html.unescape(html.unescape(re.sub(r"\(group \d+\)", "", text))))


def posted(studies, module):
    found = [(raw.get("resultsSection", {}).get(module), trial) for raw, trial in studies]
    return [(raw, trial) for raw, trial in found if raw]


def raw_values(measures, module):
    for position, measure in enumerate(measures, 1):
        titles = {g["id"]: g["title"] for g in measure.get("groups") or module.get("groups", [])}
        unit = measure.get("denomUnitsSelected", "Participants").lower()
        for class_ in measure.get("classes", []):
            counts = {
                count["groupId"]: count["value"].replace(",", "")
                for denom in (measure.get("denoms") or module.get("denoms", []))
                + class_.get("denoms", [])
                for count in denom.get("counts", [])
                if denom["units"].lower() == unit
            }
            for category in class_.get("categories", []):
                row = key(class_.get("title", "") + category.get("title", ""))
                for value in category.get("measurements", []):
                    group = value["groupId"]
                    spread = [
                        value[k] for k in ("spread", "lowerLimit", "upperLimit") if k in value
                    ]
                    figures = tuple(f.strip() for f in (value.get("value", ""), *spread))
                    yield position, row, key(titles[group]), counts.get(group), figures


def shown_values(text):
    cell = re.compile(
        r"(.+?) \(n=([\d,]+)\): (not reported|\S+?)(?:, not available)?(?: \((.*)\))?"
    )
    position = None
    for line in text.splitlines():
        if heading := re.match(
            r"(?:Primary|Secondary|Other pre-specified|Post hoc|Measure|) (\d+): ", line
        ):
            position = int(heading[1])
        elif line.startswith("- "):
            row, _, cells = line[2:].rpartition(" → ")
            for match in filter(None, map(cell.fullmatch, cells.split(" | "))):
                group, n, value, details = match.groups("")
                details = re.split("sponsor's note|nobody analysed", details)[0]
                spread = re.findall(r"([^\s;]+)(?= to |;|$)", details.replace("not given", ";"))
                figures = (
                    value.replace("not reported", ""),
                    *(f for f in spread if not f.islower()),
                )
                yield position, key(row), key(group), n.replace(",", ""), figures


def test_every_study_renders_in_every_section_within_the_budget(studies):
    for _, trial in studies:
        assert len(f"{headline(trial)}\n{pages(trial, 'summary')[0]}") < 2000, trial.id
        for name in SECTIONS:
            assert all(0 < len(page) <= BUDGET for page in pages(trial, name)), (trial.id, name)


@pytest.mark.parametrize(
    ("name", "module", "field"),
    [
        ("results", "outcomeMeasuresModule", "outcomeMeasures"),
        ("baseline", "baselineCharacteristicsModule", "measures"),
    ],
)
def test_every_value_and_denominator_is_shown_beside_its_own_arm(studies, name, module, field):
    checked, wrong = 0, {}
    for raw, trial in posted(studies, module):
        expected = Counter(raw_values(raw.get(field, []), raw))
        shown = Counter(shown_values("\n".join(pages(trial, name))))
        checked += expected.total()
        if shown != expected:
            wrong[trial.id] = list(expected - shown)[:1], list(shown - expected)[:1]
    print(f"{checked:,} values")
    assert checked
    assert not wrong


def test_every_adverse_event_count_is_shown_beside_its_own_group(studies):
    checked, wrong = 0, {}
    for raw, trial in posted(studies, "adverseEventsModule"):
        titles = {group["id"]: key(group["title"]) for group in raw.get("eventGroups", [])}
        expected, shown = Counter(), Counter()
        for kind in ("serious", "other"):
            for event in raw.get(f"{kind}Events", []):
                name = key(event["term"] + (f"note{event['notes']}" if event.get("notes") else ""))
                for stat in event.get("stats", []):
                    if "numAffected" in stat and stat.get("numAtRisk"):
                        expected[
                            kind,
                            name,
                            titles[stat["groupId"]],
                            stat["numAffected"],
                            stat["numAtRisk"],
                        ] += 1
        labels = {
            "deaths": "Deaths (all causes)",
            "serious": "Any serious",
            "other": "Any non-serious",
        }
        for group in raw.get("eventGroups", []):
            for kind, label in labels.items():
                if f"{kind}NumAffected" in group and group.get(f"{kind}NumAtRisk"):
                    expected[
                        label,
                        titles[group["id"]],
                        group[f"{kind}NumAffected"],
                        group[f"{kind}NumAtRisk"],
                    ] += 1
        for line in "\n".join(pages(trial, "adverse_events", "all")).replace(",", "").splitlines():
            name, _, cells = line.removeprefix("- ").rpartition(" → ")
            if event := re.fullmatch(r"(.*) \((serious|non-serious)\)( \(note: .*)?", name):
                row = (
                    "serious" if event[2] == "serious" else "other",
                    key(event[1] + (event[3] or "")),
                )
            else:
                row = (name,)
            for cell in cells.split(" | "):
                if rate := re.fullmatch(r"(.*): (\d+)/([1-9]\d*) \(\S+%\)", cell):
                    shown[*row, key(rate[1]), int(rate[2]), int(rate[3])] += 1
        checked += expected.total()
        if shown != expected:
            wrong[trial.id] = list(expected - shown)[:1], list(shown - expected)[:1]
    print(f"{checked:,} counts")
    assert checked
    assert not wrong


def test_no_criterion_under_a_standard_heading_is_filed_as_the_other_kind(studies):
    checked, wrong = 0, []
    for raw, trial in studies:
        text = raw["protocolSection"].get("eligibilityModule", {}).get("eligibilityCriteria", "")
        halves = re.split(r"(?im)^(?:in|ex)clusion criteria:$", text)
        if (
            len(halves) != 3
            or not text.lower().startswith("inclusion")
            or len(re.findall(r"(?i)clusion (?:cr|:)", text)) > 2
        ):
            continue
        inclusion, exclusion = key(halves[1]), key(halves[2])
        for item in trial.criteria:
            sides = key(item.text) in inclusion, key(item.text) in exclusion
            if sum(sides) == 1:
                checked += 1
                if item.kind != ("inclusion" if sides[0] else "exclusion"):
                    wrong.append((trial.id, item.heading))
    print(f"{checked:,} criteria")
    assert checked
    assert not wrong


def test_one_call_gives_emperor_preserved_beside_the_right_arms(search):
    text = search(nct_ids=["NCT03057951"], sections=["results"]).text
    assert "Placebo (n=2,991): 8.67" in text
    assert "Empagliflozin (n=2,997): 6.86" in text
    assert "0.79 (95.03% CI 0.69 to 0.90)" in text
    assert text.count("\n- Analysis") == 10
    assert len(text) < 5000


@pytest.mark.parametrize(
    "sections", [["results", "adverse_events"], ["sites", "eligibility"], ["design", "baseline"]]
)
def test_the_largest_trials_fit_in_one_result_without_being_cut_off(search, studies, sections):
    by_size = sorted(studies, key=lambda pair: -len(pair[1].harms.events if pair[1].harms else ()))
    five = list(dict.fromkeys(["NCT04955626", "NCT07064473", *(t.id for _, t in by_size[:5])]))[:5]
    for nct_ids in (five[:1], five[1:2], five):
        for page in (1, 2):
            result = search(nct_ids=nct_ids, sections=sections, page=page)
            assert result.retrieved == nct_ids
            assert len(result.text) <= 12_000
            assert "Cut short here" not in result.text
