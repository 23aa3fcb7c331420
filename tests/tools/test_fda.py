"""`search_fda`: the product that a name means, its label by section, and its approvals."""

import logging

import pytest

from clinagent.tools.result import MAX_CHARACTERS
from tests.fakes.openfda import BOXED, INDICATION, VELATRA, application, label, set_id


@pytest.fixture
def tools(fda, open_tools):
    return open_tools()


def shown(tools, drug):
    """The number of the label that was chosen."""
    first = tools.label(drug=drug, sections=["indications"]).retrieved[:1]
    return next((n for n in range(100) if first == [f"FDA label {set_id(n)}"]), None)


def test_the_makers_own_label_comes_before_a_newer_copy_or_combination(tools):
    found = tools.label(drug="velatrexin")
    assert found.text.startswith(f"[{VELATRA}] Velatra (velatrexin), oral")
    for words in ("Northwind Pharma", "2025-01-10", INDICATION, BOXED):
        assert words in found.text
    assert "whose indications may differ: Velaject" in found.notices[0]
    assert "combinations, have labels of their own: Velabor" in found.notices[1]


def test_a_brand_a_combination_and_an_id_each_find_their_own(tools):
    asked = ["VELATRA", "Velabor", "borvanib/velatrexin", "velatrexin + borvanib"]
    asked += [f"https://dailymed.nlm.nih.gov/dailymed/drugInfo.cfm?setid={set_id(2)}"]
    assert [shown(tools, drug) for drug in asked] == [1, 3, 3, 3, 2]


def test_the_originator_is_found_behind_many_newer_generics_in_two_requests(tools, fda):
    fda.labels += [
        label(n, "Velatrexin", "velatrexin", application="ANDA990004", dated="20260701")
        for n in range(10, 40)
    ]
    assert (shown(tools, "velatrexin"), len(fda.requests)) == (1, 2)
    tools.label(drug="velatrexin", sections=["adverse_reactions"])
    assert len(fda.requests) == 2


def test_a_biosimilar_comes_second_unless_asked_for_and_other_routes_are_named(tools, fda):
    fda.labels += [
        label(7, "Orphimab", "orphimab", application="BLA990007"),
        label(8, "Orphix", "orphimab-abcd", application="BLA990008", dated="20260701"),
        label(9, "Velatrexin", "velatrexin", application="ANDA990009", route="INTRAVENOUS"),
    ]
    fda.labels[-2]["openfda"]["substance_name"] = ["ORPHIMAB"]
    assert (shown(tools, "orphimab"), shown(tools, "orphimab-abcd")) == (7, 8)
    assert "which may differ: intravenous" in tools.label(drug="velatrexin").notices[0]


def test_the_route_is_the_one_asked_for_or_else_the_usual_one(tools, fda):
    generic = {"application": "ANDA990009"}
    fda.labels += [
        label(7, "Quillamide", "quillamide", original=False, **generic),
        label(8, "Quillamide", "quillamide sodium", route="INTRAVENOUS", **generic),
    ]
    fda.labels[-1]["openfda"]["substance_name"] = ["QUILLAMIDE"]
    asked = ["quillamide", "quillamide tablets", "IV quillamide", "quillamide injection"]
    assert [shown(tools, drug) for drug in asked] == [7, 7, 8, 8]


def test_a_brand_with_its_dose_and_a_bare_application_number_find_the_label(tools):
    assert shown(tools, "Velatra 10 mg tablets") == shown(tools, "NDA990001") == 1


def test_a_label_that_openfda_has_not_matched_to_a_product_is_found(tools, fda):
    fda.labels.append(label(7, "Orphix", "orphimab") | {"openfda": {}})
    assert shown(tools, "Orphix") == shown(tools, "orphimab") == 7


def test_a_label_that_is_less_than_was_asked_for_says_so(tools, fda):
    fda.labels += [
        label(7, "Arnicalm", "arnica", application=None),
        label(8, "Quillamide", "quillamide", application="ANDA990008"),
    ]
    assert "No label was found for “borvanib” alone" in tools.label(drug="borvanib").notices[0]
    assert "may never have reviewed" in tools.label(drug="arnica").notices[0]
    assert "a generic's label" in tools.label(drug="quillamide").notices[0]
    assert shown(tools, "Velaject") is None


def test_the_first_approval_is_the_earliest_of_any_application_and_never_a_tentative_one(
    tools, fda
):
    found = tools.label(drug="velatrexin", sections=["approvals"])
    assert "for velatrexin is 15 February 2019" in found.text and "2018" not in found.text
    assert found.tables[0].rows[1][3:] == ["2021-05-04", "2023-06-01"]
    assert "for Velatra is 4 May 2021" in tools.label(drug="Velatra").text

    fda.applications.append(application("ANDA990009", "Oldamide", "oldamide", "ORIG AP 19990101"))
    assert "original's record is missing" in tools.label(drug="oldamide").text


def test_a_table_keeps_its_headings_and_notes_and_takes_the_place_of_its_words(tools):
    found = tools.label(drug="Velatra", sections=["side effects"])
    assert "Hypotension → Patients (%), VELATRA: 9.5 | Patients (%), Placebo: 6.0" in found.text
    assert found.text.count("9.5") == 1
    assert found.text.endswith("Adverse reactions\n- Rash was rare.")
    (table,) = found.tables
    assert table.rows == [["Hypotension", "9.5", "6.0"], ["Dizziness", "6.9", "5.3"]]
    assert table.note == "Includes orthostatic hypotension."


def test_a_row_that_is_only_a_figure_says_of_what(tools, fda):
    doses = "<table><tr><th>eGFR</th><th>Dose</th></tr><tr><td>≥ 60</td><td>20 mg</td></tr></table>"
    fda.labels.append(label(7, "Orphix", "orphimab", dosage_and_administration=[doses]))
    assert "eGFR: ≥ 60 → Dose: 20 mg" in tools.label(drug="Orphix", sections=["doses"]).text


def test_a_table_that_cannot_be_read_stays_in_the_text(tools, fda):
    deep = "<table>" + "<tr><td>" * 20_000 + "Rash 7" + "</td></tr>" * 20_000 + "</table>"
    odd = label(7, "Orphix", "orphimab", adverse_reactions="Rash 7 Fever 3")
    fda.labels.append(odd | {"adverse_reactions_table": ["<table><tr>", deep]})
    assert "Fever 3" in tools.label(drug="Orphix", sections=["adverse_reactions"]).text


def test_a_long_section_says_that_more_follows_and_the_boxed_warning_is_never_cut(tools, fda):
    boxed = " ".join(f"Danger number {n} is grave." for n in range(200))
    warnings = " ".join(f"Watch for sign{n} in all patients." for n in range(600))
    fda.labels.append(label(7, "Orphix", "orphimab", boxed_warning=boxed, warnings=warnings))
    asked = {"drug": "Orphix", "sections": ["warnings", "boxed_warning"]}
    for more in ({}, {"page": 2}, {"find": "sign599"}):
        text = tools.label(**asked, **more).text
        assert text.count("is grave.") == 200 and len(text) <= MAX_CHARACTERS
        assert "Left out" in text or "the section has more" in text
    assert "sign599" in text and "sign300" not in text


def test_a_label_leads_to_its_trials_and_a_trial_to_its_label(tools):
    assert {"NCT99000001", "NCT99000003"} <= set(tools.label(drug="Velatra").retrieved)
    found = tools.label(nct_id="NCT99000001")
    assert found.retrieved[0] == VELATRA
    assert "HR 0.78" in found.text and "64 patients" not in found.text
    assert "does not mean" in tools.label(nct_id="NCT99000002").notices[0]


def test_a_trial_named_outside_the_clinical_studies_is_not_given_anothers_results(tools, fda):
    texts = {
        "clinical_studies": "In adults, 61% responded.",
        "use_in_specific_populations": "A trial in children (NCT99000007) showed no benefit.",
    }
    fda.labels.append(label(7, "Orphix", "orphimab", **texts))
    text = tools.label(nct_id="NCT99000007").text
    assert "no benefit" in text and "61%" not in text
    assert "does not name" in tools.label(nct_id="NCT99000007", sections=["studies"]).text


def test_no_label_is_never_not_approved(tools):
    found = tools.label(drug='zzzumab" OR (x')
    assert found.ok and not found.retrieved
    assert all("does not mean that it is not approved" in notice for notice in found.notices)


@pytest.mark.parametrize(
    ("fault", "said"),
    [("404", "HTTP 404"), ("500", "HTTP 500"), ("429", "limiting"), ("syntax", "could not read")],
)
def test_a_fault_is_never_no_label(tools, fda, fault, said):
    fda.fail(fault, 9)
    found = tools.label(drug="velatrexin")
    assert not found.ok and said in found.text and "has no label" not in found.text


def test_a_saved_label_outlasts_an_outage_of_approvals(tools, fda):
    tools.label(drug="velatrexin", sections=["indications"])
    fda.fail("500", 9)
    found = tools.label(drug="velatrexin")
    assert INDICATION in found.text and "Approvals could not be read" in found.notices[-1]


def test_the_key_is_sent_and_never_shown(fda, open_tools, monkeypatch, caplog):
    monkeypatch.setenv("FDA_API_KEY", "fda-3e9a")
    caplog.set_level(logging.DEBUG)
    fda.key = "another"
    found = open_tools().label(drug="velatrexin")
    assert fda.requests[0].params["api_key"] == "fda-3e9a"
    assert "HTTP 403" in found.text and "3e9a" not in found.text + caplog.text


@pytest.mark.parametrize(
    "arguments", [{}, {"drug": "?!"}, {"nct_id": "NCT12"}, {"drug": "x", "sections": ["price"]}]
)
def test_a_bad_call_is_refused_unsent(tools, fda, arguments):
    assert not tools.label(**arguments).ok and not fda.requests
