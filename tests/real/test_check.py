"""True texts about real trials survive the check, with a reader and without."""

import pytest

from clinagent import ClinAgent
from tests.fakes.model import calls

TRUE = [
    (
        "NCT03619213",
        "results",
        "HR 0,82; IC 95% 0,73–0,92, in 6.263 pazienti [NCT03619213].",
        "0.82",
    ),
    ("NCT03057951", "eligibility", "Participants needed LVEF >40% [NCT03057951].", "LVEF"),
    (
        "NCT04435626",
        "adverse_events",
        "Non-serious hyperkalaemia occurred in 8.4% on finerenone and 3.6% on placebo, a number "
        "needed to harm of about 21 [NCT04435626].",
        "^Hyperkalaemia",
    ),
    (
        "NCT03619213",
        "results",
        "| Trial | Drug | Placebo |\n| - | - | - |\n"
        "| DELIVER [NCT03619213] | 512/3,131 | 610/3,132 |",
        ": 512",
    ),
]


def ask(model, nct_id, section, text):
    model.script(calls(("search_trials", {"nct_ids": [nct_id], "sections": [section]})), text, text)
    with ClinAgent() as agent:
        return agent.ask("What did it find?")


@pytest.mark.parametrize(("nct_id", "section", "text", "line"), TRUE)
def test_a_true_text_survives_with_no_reader(standin, model, nct_id, section, text, line):
    answer = ask(model, nct_id, section, text)
    assert (answer.text, answer.repaired, answer.removed) == (text, [], [])


@pytest.mark.parametrize(("nct_id", "section", "text", "line"), TRUE)
def test_a_true_text_is_confirmed_by_its_line(standin, model, reader, nct_id, section, text, line):
    reader.finds("| Trial |", "no_claim")
    reader.finds("", "borne_out", line=line)
    answer = ask(model, nct_id, section, text)
    assert (answer.text, [finding.verdict for finding in answer.findings]) == (text, ["supported"])


@pytest.mark.parametrize("has_reader", [True, False])
def test_a_sum_that_counts_a_crossover_group_twice_never_passes(
    standin, model, request, has_reader
):
    if has_reader:
        request.getfixturevalue("reader")
    text = "In NCT00602030, 71 of 153 participants (46.4%) had a serious adverse event."
    answer = ask(model, "NCT00602030", "adverse_events", text)
    assert "supported" not in [finding.verdict for finding in answer.findings]
    with ClinAgent() as agent:
        assert agent.check(text, reader=has_reader)[0].verdict != "supported"
