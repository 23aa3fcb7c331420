"""A trial's sections, read through the tool as the model reads them."""

import re

import pytest

from clinagent.analysis.sandbox import Sandbox
from clinagent.records.criteria import parse_criteria
from clinagent.records.text import plain
from clinagent.records.words import mentions
from clinagent.settings import Settings
from clinagent.sources import Sources
from clinagent.tools import Research
from clinagent.tools.notes import Notes
from clinagent.tools.paging import Block, Section
from tests.fakes.records import analysis, outcome, safety, site, study

ID = "NCT99000101"
ARMS = {"Velatrexin": (100, 11), "Placebo": (90, 22)}
GROUPS = {"Velatrexin": (100, 3, 20, 40), "Placebo": (90, 4, 25, 30)}


@pytest.fixture
def read(registry):
    research = Research(Sources(Settings()), Sandbox(), Notes())

    def call(section, *records, **arguments):
        for record in records:
            registry.add(record)
        result = research.call(
            "search_trials", {"nct_ids": [ID], "sections": [section], **arguments}
        )
        assert result.ok, result.text
        return result

    return call


def values(measure):
    return measure["classes"][0]["categories"][0]["measurements"]


def test_a_group_id_means_nothing_outside_its_own_outcome(read):
    swapped = outcome("Stroke", {"Placebo": (80, 7), "Velatrexin": (85, 5)}, type="SECONDARY")
    values(swapped).reverse()
    text = read("results", study(ID, outcomes=[outcome("Death", ARMS), swapped])).text
    for line in ("Velatrexin (n=100): 11", "Placebo (n=80): 7", "Velatrexin (n=85): 5"):
        assert line in text


def test_an_arm_with_na_keeps_its_place_and_the_sponsors_reason(read):
    measure = outcome("Survival", {"Velatrexin": (100, "NA"), "Placebo": (90, 9.5)})
    values(measure)[0]["comment"] = "Samples were lost"
    result = read("results", study(ID, outcomes=[measure]))
    for shown in (result.text, result.tables[0].markdown):
        assert "NA, not available (sponsor's note: Samples were lost)" in shown
        assert "not reached" not in shown


def test_limits_posted_beside_a_standard_deviation_do_not_take_its_name(read):
    measure = outcome("Age", {"Velatrexin": (50, 38, 12.7)}, dispersion="Standard Deviation")
    values(measure)[0] |= {"lowerLimit": "18", "upperLimit": "71"}
    text = read("results", study(ID, outcomes=[measure])).text
    assert "38 (SD 12.7; unnamed limits 18 to 71)" in text


def test_eyes_are_not_taken_for_people(read):
    measure = outcome("Acuity", {"Velatrexin": (50, 7)}) | {"denomUnitsSelected": "Eyes"}
    measure["classes"][0]["denoms"] = measure["denoms"][:]
    measure["denoms"].append({"units": "Eyes", "counts": [{"groupId": "OG000", "value": "96"}]})
    text = read("results", study(ID, outcomes=[measure])).text
    assert "n counts eyes" in text
    assert "Velatrexin (n=96): 7" in text
    assert "Participants analysed → Velatrexin: 50" in text


def test_a_secondary_analysis_keeps_its_margin_direction_level_and_operator(read):
    tested = analysis(
        0.97,
        (0.85, 1.11),
        "<0.001",
        level=95.6,
        nonInferiorityType="NON_INFERIORITY",
        nonInferiorityComment="Margin of 1.3",
        estimateComment="Placebo over velatrexin",
        pValueComment="One-sided",
    )
    measure = outcome("Stroke", ARMS, type="SECONDARY", analyses=[tested])
    assert (
        "(test: non-inferiority): Hazard Ratio (HR) 0.97 (95.6% CI 0.85 to 1.11), p < 0.001; "
        "Placebo over velatrexin; Margin of 1.3; One-sided"
    ) in read("results", study(ID, outcomes=[measure])).text


def test_analyses_that_differ_only_at_the_end_of_a_long_note_can_be_told_apart(read):
    tests = [analysis(n, groupDescription="A mixed model. " * 20 + f"Week {n}") for n in (4, 8)]
    text = read("results", study(ID, outcomes=[outcome("Pain", ARMS, analyses=tests)])).text
    assert re.search(r"\(HR\) 4;.*Week 4\n.*\(HR\) 8;.*Week 8", text)


def test_a_shared_time_frame_is_given_once_and_another_is_never_cut(read):
    long = "From the first dose until progression, " * 5 + "up to 61 months"
    measures = [outcome(f"Score {n}", ARMS) for n in range(3)]
    measures.append(outcome("Response", ARMS, type="SECONDARY", time_frame=long))
    text = read("results", study(ID, outcomes=measures)).text
    assert text.count("Up to 36 months") == 1
    assert long in text


@pytest.mark.parametrize(
    ("find", "position"),
    [
        ("CV death", 2),
        ("all-cause mortality", 3),
        ("A1c", 4),
        ("PFS", 5),
        ("outcome 2", 2),
        ("primary endpoint", 1),
    ],
)
def test_an_outcome_is_found_as_people_word_it(read, find, position):
    titles = [
        "Cardiovascular Death",
        "Death From Any Cause",
        "Glycated Haemoglobin",
        "Progression-free Survival of the Primary Tumour",
    ]
    measures = [outcome("Cardiovascular Death or Stroke", ARMS)]
    measures += [outcome(title, ARMS, type="SECONDARY") for title in titles]
    text = read("results", study(ID, outcomes=measures), find=find).text
    assert re.search(r"^\w+ary (\d):", text, re.MULTILINE)[1] == str(position)


def test_groups_that_hold_the_same_people_are_never_added(read):
    groups = {"Period 1": (61, 1, 7, 0), "Period 2": (61, 1, 9, 0), "All": (61, 2, 13, 0)}
    harms = safety(groups, serious={"Sepsis": (7, 9, 13)})
    harms["seriousEvents"][0]["stats"][0]["numEvents"] = 44
    text = read("adverse_events", study(ID, adverse_events=harms)).text
    assert "Period 1: 7/61 (11.5%) | Period 2: 9/61 (14.8%) | All: 13/61 (21.3%)" in text
    assert set(re.findall(r"\d/(\d+)", text)) == {"61"}


def test_an_absent_count_is_not_zero(read):
    harms = safety(
        {"Velatrexin": (100, None, 2, 0), "Placebo": (90, 0, 1, 0)}, serious={"Sepsis": (2, None)}
    )
    text = read("adverse_events", study(ID, adverse_events=harms)).text
    assert "Deaths (all causes) → Velatrexin: not reported" in text
    assert "not reported | Placebo: 0/90" in text
    assert "Sepsis (serious) → Velatrexin: 2/100 (2.0%) | Placebo: not reported" in text


@pytest.mark.parametrize(
    ("find", "term"),
    [
        ("diarrhea", "Diarrhoea"),
        ("UTIs", "Urinary tract infection"),
        ("fever", "Pyrexia"),
        ("serious bleeding events", "Gastric haemorrhage"),
    ],
)
def test_an_event_is_found_as_people_word_it(read, find, term):
    harms = safety(GROUPS, serious={"Sepsis": (9, 9), term: (2, 1)})
    text = read("adverse_events", study(ID, adverse_events=harms), find=find).text
    assert f"{term} (serious) → Velatrexin: 2/100" in text
    assert "Sepsis" not in text


def test_an_alternative_that_names_no_event_is_pointed_out(read):
    harms = safety(GROUPS, serious={"Death": (1, 1)})
    text = read("adverse_events", study(ID, adverse_events=harms), find="death, gout").text
    assert "No listed event is named 'gout'" in text
    assert "not the number who died" in text


def test_every_event_can_be_reached_by_paging(read):
    terms = {f"Event {n}": (1, 2) for n in range(400)}
    first = read(
        "adverse_events", study(ID, adverse_events=safety(GROUPS, serious=terms)), find="all"
    )
    pages = int(re.search(r"Page 1 of (\d+)", first.text)[1])
    text = "".join(read("adverse_events", find="all", page=n + 1).text for n in range(pages))
    assert re.findall(r"- (Event \d+) \(\S+\) →", text) == list(terms)


def test_two_looks_at_the_sites_give_two_tables(read):
    record = study(ID, sites=[site("Boston"), site("Berlin", "Germany")])
    boston, berlin = read("sites", record, place="Boston"), read("sites", place="Berlin")
    assert boston.tables[0].name != berlin.tables[0].name


def test_an_enrolment_of_all_nines_is_unknown(read):
    assert "enrolment not given" in read("summary", study(ID, enrollment=99999999)).text


def test_a_comparison_puts_a_result_under_its_own_outcome_and_warns_of_differences(read):
    measure = outcome("Stroke", ARMS, analyses=[analysis(0.5)])
    record = study(ID, primary_outcomes=["Death", "Stroke"], outcomes=[measure])
    table = read("summary", record, nct_ids=[ID, "NCT99000001"]).tables[0]
    cells = {row[0]: row[1] for row in table.rows}
    assert cells["First primary outcome"] == "Stroke"
    assert "0.5" in cells["Its result"]
    assert "primary endpoints" in table.note


@pytest.mark.parametrize("budget", [700, 1500, 4000])
def test_pages_fit_their_budget_and_lose_no_word(budget):
    def words(prefix, count):
        return " ".join(f"{prefix}{n}" for n in range(count))

    row = "- Week 4 → " + " | ".join(f"Arm{n}: {n}.5" for n in range(400))
    blocks = [
        Block(words("h", 150), [words("a", 900), row], "first"),
        Block("Next", [words("b", 9)], "next"),
    ]
    section = Section(f"Lead\n{words('l', 200)}", blocks)
    count = int(re.search(r"Page 1 of (\d+).*Left out", section.page(1, budget)[0])[1])
    pages = [section.page(n + 1, budget)[0] for n in range(count)]
    text = "\n".join(pages)
    assert max(map(len, pages)) <= budget
    assert set(f"{words('h', 150)} {words('a', 900)} {words('l', 200)} b8".split()) <= set(
        text.split()
    )
    assert re.findall(r"- Week 4 → Arm(\d+): \1.5", text) == [str(n) for n in range(400)]


@pytest.mark.parametrize(
    "layout",
    [
        "Inclusion Criteria:\n\n* Adults\n\nExclusion Criteria:\n\n* Gout",
        "I. Inclusion Criteria\n\n1. Adults\n\nII. Exclusion Criteria\n\n1. Gout",
        "Inclusion Criteria: - Adults above 7% at screening Exclusion Criteria: - Gout",
        "Inclusion Criteria:\n* Adults who consent Exclusion\n* Gout",
        "Inclusion Criteria:\n* Adults\n\nExclusion Citeria:\n* Gout",
        "Inclusion Criteria:\n* Adults\n\nScreening Visit (Visit 1) Exclusion Criteria\n* Gout",
        "Inclusion Criteria:\n* Adults\n\nPatients will be excluded if they have:\n* Gout",
        "Inclusion:\n* No exclusion criteria apply\n* Adults\nNon-inclusion criteria:\n* Gout",
        "Inclusion:\n* Adults\nExclusion:\n* Stroke before inclusion.\n* Gout",
        "Inclusion:\n* Adults\nExclusion:\n* Does not meet inclusion criteria\n* Gout",
    ],
)
def test_a_criterion_is_filed_under_the_right_kind(layout):
    criteria = parse_criteria(layout)
    assert [item.kind for item in criteria if "Adults" in item.text] == ["inclusion"]
    assert [item.kind for item in criteria if "Gout" in item.text] == ["exclusion"]


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        (r"ANC \> 1.5 x 10<sup>9</sup>/L", "ANC > 1.5 x 10^9/L"),
        (r"P\<0.001 and age \>65 \[years\]", "P<0.001 and age >65 [years]"),
        ("<i>BRCA</i> &amp;gt; 1", "BRCA > 1"),
    ],
)
def test_markup_goes_and_the_meaning_stays(raw, text):
    assert plain(raw) == text


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Hepatitis B", "hepatitis A"),
        ("Hypertension", "hypotension"),
        ("Pneumonitis", "pneumonia"),
        ("Week 120", "week 12"),
    ],
)
def test_different_things_are_not_merged(text, phrase):
    assert not mentions(text, phrase)


def test_a_primary_outcome_leads_those_that_match_as_well(read):
    measures = [outcome("Weight", ARMS, type="SECONDARY"), outcome("Weight at Week 52", ARMS)]
    text = read("results", study(ID, outcomes=measures), find="weight").text
    assert re.search(r"^\w+ary \d:", text, re.MULTILINE)[0] == "Primary 2:"
