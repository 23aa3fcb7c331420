"""`make live`, with every service's address on loopback."""

import runpy
from pathlib import Path

import pytest

from tests.fakes.model import calls

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "live.py"
READ = calls(("search_trials", {"nct_ids": ["NCT03057951"], "sections": ["results"]}))
ANSWER = "The hazard ratio for the primary outcome was 0.79 [NCT03057951]."


@pytest.fixture
def live(monkeypatch, capsys):
    monkeypatch.setattr("clinagent.analysis.sandbox.Sandbox.unavailable", lambda _: "not needed")

    def run():
        code = runpy.run_path(str(SCRIPT))["main"]()
        return code, capsys.readouterr().out

    return run


def test_working_services_pass(live, standin, model, workspace):
    model.script("OK", READ, ANSWER)
    code, out = live()
    assert code == 0, out
    assert "ok   Slack" in out and "ok   A question for the model" in out


def test_a_model_that_uses_no_tool_fails(live, standin, model):
    model.respond = lambda _: "I would rather not look."
    code, out = live()
    assert code == 1
    assert "FAIL A question for the model" in out


def test_a_service_that_is_down_fails_and_the_other_is_still_tried(live, standin):
    standin.fault("ctgov", "403", count=20)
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
