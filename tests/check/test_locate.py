"""The reader gets the lines that the model wrote from, and few others."""

import pytest

from clinagent.facts import printed
from tests.fakes.model import calls
from tests.fakes.records import study

A = "NCT99100001"
SEARCH = ("search_trials", {"condition": "gout"})


def gout(number, **fields):
    return study(f"NCT991{number:05}", conditions=["Gout"], **fields)


@pytest.fixture
def given(agent, model, reader):
    """What the reader is given for an answer that follows this analysis."""

    def ask(analysis, text):
        model.script(calls(SEARCH, ("analyze_trials", analysis)), text, text)
        agent.ask("What do gout trials do?")
        return reader.requests[0].question

    return ask


def test_a_table_of_counts_goes_whole_under_one_heading(given, registry):
    reasons = ["Money", "Recruitment", "Rash", "Merger", "Supply", "Futility", "Flood"]
    registry.add(*(gout(n, status="TERMINATED", why_stopped=r) for n, r in enumerate(reasons)))
    lines = given({"breakdown": ["why_stopped"]}, "Money is no commoner than the rest.")
    assert all(f"{reason}: 1 trial" in lines for reason in reasons)
    assert lines.count("Reasons given for 7 trials") == 1


def test_a_printed_frame_goes_whole_under_its_header(given, registry):
    registry.add(gout(1))
    code = "pd.DataFrame({'floor': ['40%', '45%', '50%'], 'trials': [13, 10, 12]})"
    lines = given({"code": code}, "The lowest is commonest.")
    assert "### (row) | floor | trials\n" in lines
    assert all(row in lines for row in ("40% | 13", "45% | 10", "50% | 12"))


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("kind\nOTHER       13\nINDUSTRY     1", ["kind: OTHER | 13", "kind: INDUSTRY | 1"]),
        (
            "year   2019  2020\nphase            \nNA        4     5",
            ["year | 2019 | 2020; phase: NA | 4 | 5"],
        ),
        ("kind\nOTHER  13\nmean 4.5\nNone left", ["kind: OTHER | 13", "mean 4.5", "None left"]),
    ],
)
def test_a_header_names_its_own_rows_and_no_line_is_lost(output, expected):
    assert [line.text for line in printed.facts(output)] == expected


def test_a_criterion_printed_in_part_goes_and_unread_results_do_not(given, registry):
    criterion = "Serum urate of at least 7.5 mg/dL, " + "measured with great care, " * 30
    arms = [{"label": f"Arm {n}", "description": "Takes a tablet. " * 60} for n in range(12)]
    registry.add(gout(1, inclusion=[criterion], arms=arms))
    code = "for row in criteria.itertuples(): print(row.nct_id, row.text[3:40])"
    lines = given({"code": code}, f"≥7.5: the first [{A}].")
    assert "Serum urate of at least 7.5 mg/dL, measured" in lines and "Arm 11" not in lines


def test_one_trials_criterion_is_not_cut_from_anothers_line(given, registry):
    registry.add(
        gout(1, inclusion=["Urate over 7"]), gout(2, inclusion=["Urate over 7 twice a year"])
    )
    code = "for row in criteria.itertuples(): print(row.nct_id, row.text[:18])"
    assert "NCT99100002 Urate over 7 twice" in given({"code": code}, "Both ask for over 7.")
