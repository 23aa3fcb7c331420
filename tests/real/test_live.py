"""`make live`, with every service's address on loopback."""

import pytest

from scripts.live import main
from tests.fakes.model import KEY, calls, error
from tests.fakes.slack_server import BOT_TOKEN

READ = calls(("search_trials", {"nct_ids": ["NCT03057951"], "sections": ["results"]}))
ANSWER = "The hazard ratio for the primary outcome was 0.79 [NCT03057951]."


@pytest.fixture
def live(monkeypatch, capsys):
    monkeypatch.setattr("clinagent.analysis.sandbox.Sandbox.unavailable", lambda _: "not needed")

    def run():
        code = main()
        return code, capsys.readouterr().out

    return run


def test_working_services_pass(live, standin, model, workspace):
    model.script("OK", READ, ANSWER)
    code, out = live()
    assert code == 0, out
    assert "ok   Slack" in out and "ok   A question for the model" in out
    assert out.count("read have such a site") == 3
    assert out.count("speed: a search took") == 2
    assert "off  Slack's streams" in out and not workspace.posts


def test_openfda_is_tried_once_it_is_turned_on(live, standin, recorded_fda):
    out = live()[1]
    for name in ("openFDA", "A label and its approvals", "A label that names a trial"):
        assert f"ok   {name}" in out


def test_a_registry_that_ignores_the_place_fails(live, standin, monkeypatch):
    monkeypatch.setattr("clinagent.sources.registry.essie._site_in", lambda *_: "")
    code, out = live()
    assert code == 1
    assert "FAIL Recruiting in a place: there is no such site in NCT" in out


def test_a_reader_passes_only_if_it_catches_the_swapped_arms(live, standin, reader):
    reader.finds("at 6.86 per", "borne_out", line="6.86")
    assert "FAIL A text for the reader" in live()[1]
    reader.finds("at 8.67 per", "contradicted", line="6.86")
    assert "ok   A text for the reader" in live()[1]


def test_the_report_holds_no_key(live, standin, model, workspace, monkeypatch):
    keys = {"OPENAI_API_KEY": KEY, "NCBI_API_KEY": "ncbi-3e9a"}
    for name, value in keys.items():
        monkeypatch.setenv(name, value)
    model.respond = error(401, f"Incorrect API key provided: {KEY}")
    standin.fault("pubmed", "403", count=20)
    code, out = live()
    assert code == 1
    assert not any(secret in out for secret in [*keys.values(), BOT_TOKEN])


def test_a_model_that_uses_no_tool_fails(live, standin, model):
    model.respond = lambda _: "I would rather not look."
    code, out = live()
    assert code == 1
    assert "FAIL A question for the model" in out


def test_a_service_that_is_down_fails_and_the_other_is_still_tried(live, standin):
    standin.fault("ctgov", "403", count=99)
    code, out = live()
    assert code == 1
    assert "FAIL A search with filters" in out and "HTTP 403" in out
    assert "ok   Papers" in out and "off  A question for the model" in out


@pytest.mark.parametrize("name", ["CLINAGENT_OFFLINE", "CLINAGENT_SAMPLE"])
def test_local_records_cannot_pass_for_the_services(live, monkeypatch, name):
    monkeypatch.setenv(name, "1")
    code, out = live()
    assert code == 1
    assert name in out
