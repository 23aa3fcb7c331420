"""`clinagent doctor` finds each fault, says how to fix it, and goes on to the next part."""

import re
from pathlib import Path

import pytest

from clinagent.evaluation import claims
from tests.fakes.model import KEY, error
from tests.fakes.slack import on_both_transports


def states(report):
    return {name: state for state, name in re.findall(r"^(\w+) +([\w. ]+):", report, re.MULTILINE)}


@pytest.fixture
def no_sandbox(monkeypatch):
    """A machine that cannot confine code, which also spares a test the sandbox's start."""
    monkeypatch.setattr("clinagent.analysis.sandbox.Sandbox.unavailable", lambda _: "no Landlock")


def test_a_working_setup_passes(clinagent, model, workspace, tenant):
    model.script("OK")
    code, out, _ = clinagent("doctor")
    assert code == 0
    assert list(states(out).values())[:7] == ["ok"] * 7
    assert "data of 1 December 2026" in out


def test_parts_that_are_optional_are_off_and_not_failures(clinagent, no_sandbox):
    code, out, _ = clinagent("doctor")
    assert code == 0
    assert [name for name in states(out) if states(out)[name] == "off"] == [
        "Slack",
        "Teams",
        "Model",
        "openFDA",
        "Sandbox",
    ]


def test_every_fault_is_reported_with_its_fix_and_no_key(
    clinagent, monkeypatch, model, registry, pubmed, no_sandbox
):
    Path("a-file").touch()
    keys = {"OPENAI_API_KEY": KEY, "NCBI_API_KEY": "ncbi-3e9a", "SLACK_BOT_TOKEN": "xoxb-77c1"}
    for name, value in (
        keys | {"SLACK_APP_TOKEN": "xapp-1", "CLINAGENT_DATA_DIR": "a-file"}
    ).items():
        monkeypatch.setenv(name, value)
    model.respond = error(401, f"Incorrect API key provided: {KEY}")
    registry.fail("403")
    pubmed.fail("403", count=2)
    code, out, err = clinagent("doctor")
    assert code == 1
    assert list(states(out).values()) == ["ok", "FAIL", "FAIL", "off", *["FAIL"] * 4, "off", "off"]
    for name in ("DATA_DIR", "SLACK_URL", "OPENAI_API_KEY", "CTGOV_URL", "PUBMED_URL"):
        assert name in out
    assert not any(key in out + err for key in keys.values())


def test_openfda_is_tried_once_it_is_turned_on(clinagent, fda, no_sandbox):
    assert "3 labels, data of 2026-07-23; 4 applications" in clinagent("doctor").out
    fda.fail("404")
    code, out, _ = clinagent("doctor")
    assert (code, states(out)["openFDA"]) == (1, "FAIL") and "CLINAGENT_FDA_URL" in out


@on_both_transports
def test_either_transport_passes(clinagent, workspace, no_sandbox):
    assert states(clinagent("doctor").out)["Slack"] == "ok"


@pytest.mark.parametrize(
    ("name", "value", "problem"),
    [
        ("SLACK_BOT_TOKEN", "xoxb-revoked", "(invalid_auth). Install the app"),
        ("SLACK_APP_TOKEN", "xapp-revoked", "(invalid_auth). Create one"),
        ("SLACK_BOT_TOKEN", "xapp-swapped", 'should start with "xoxb-"'),
        ("SLACK_APP_TOKEN", "xapp-cut…", "has a space or a stray character"),
    ],
)
def test_a_bad_slack_token_is_named_and_not_shown(
    clinagent, monkeypatch, workspace, no_sandbox, name, value, problem
):
    monkeypatch.setenv(name, value)
    code, out, _ = clinagent("doctor")
    assert code == 1
    assert f"{name} {problem}" in out
    assert value not in out


def test_a_bad_setting_is_named(clinagent, monkeypatch):
    monkeypatch.setenv("CLINAGENT_MODEL", "gemini")
    code, out, _ = clinagent("doctor")
    assert (code, states(out)) == (1, {"Settings": "FAIL"})
    assert "GOOGLE_API_KEY is not set" in out


def test_a_reader_is_tried_in_one_call_and_one_that_passes_anything_is_a_warning(
    clinagent, reader, no_sandbox
):
    code, out, _ = clinagent("doctor")
    assert (code, states(out)["Reader"], len(reader.requests)) == (0, "warn", 1)
    assert "clinagent eval claims" in out

    reader.knows(claims.bundled())
    assert states(clinagent("doctor").out)["Reader"] == "ok"

    reader.respond = error(401)
    assert states(clinagent("doctor").out)["Reader"] == "FAIL"
