"""The check with no model, on labelled sentences about real records."""

from pathlib import Path

import pytest

from tests.real.score_claims import judged, share

SETS = Path(__file__).parent / "sets"
ACCEPTANCE = Path(__file__).resolve().parents[3] / "shared" / "acceptance"


@pytest.mark.parametrize(
    ("path", "fewest_caught"),
    [
        pytest.param(ACCEPTANCE / "claims.jsonl", 0.6, id="acceptance"),
        pytest.param(SETS / "claims.jsonl", 0.6, id="claims"),
        # Looser wording, which the rules decline more often.
        pytest.param(SETS / "claims-paraphrased.jsonl", 0.5, id="paraphrased"),
        # Only two of its sentences are false.
        pytest.param(ACCEPTANCE / "natural.jsonl", 0, id="natural"),
    ],
)
def test_true_sentences_are_kept_and_false_ones_do_not_pass(standin, agent, path, fewest_caught):
    claims = judged(agent, path)
    assert share(claims, True, "unsupported") <= 0.03
    assert share(claims, False, "supported") <= 0.03
    assert share(claims, False, "unsupported") >= fewest_caught


def test_a_papers_figure_that_the_registry_lacks_is_no_conflict(standin, agent):
    claims = judged(agent, ACCEPTANCE / "paper-sentences.jsonl")
    assert [claim["text"] for claim in claims if claim["verdict"] == "unsupported"] == []


@pytest.mark.parametrize(
    "text",
    [
        "HR 0,82; IC 95% 0,73–0,92, in 6.263 pazienti [NCT03619213].",
        "Participants needed LVEF >40% [NCT03057951].",
        "Non-serious hyperkalaemia occurred in 8.4% on finerenone and 3.6% on placebo, "
        "a number needed to harm of about 21 [NCT04435626].",
        "| Trial | Drug | Placebo |\n|-|-|-|\n| DELIVER [NCT03619213] | 512/3,131 | 610/3,132 |",
    ],
)
def test_a_true_text_is_not_called_wrong(standin, agent, text):
    assert "unsupported" not in [finding.verdict for finding in agent.check(text)]


def test_groups_that_share_people_are_not_summed(standin, agent):
    text = "In NCT00602030, 71 of 153 participants (46.4%) had a serious adverse event."
    assert agent.check(text)[0].verdict != "supported"
