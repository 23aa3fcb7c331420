"""The check as a feature of its own, from Python and in the terminal."""

import io
import json

import pytest

from clinagent import ClinAgentError

RIGHT = "NCT99000001 enrolled 2,400 participants."
WRONG = "NCT99000001 enrolled 3,100 participants."


@pytest.mark.parametrize(
    "name", ["nct 99000001", "[NCT99000001]", "https://clinicaltrials.gov/study/NCT99000001"]
)
def test_a_text_gets_a_finding_for_each_sentence_however_it_names_the_trial(agent, name):
    findings = agent.check(f"Hello all. The trial ({name}) enrolled 3,100 participants.")
    assert [finding.verdict for finding in findings] == ["unchecked", "unsupported"]
    assert "2,400" in findings[1].reason


def test_pasted_bullets_are_checked_one_by_one(agent):
    findings = agent.check(f"• {RIGHT[:-1]}\r\n• {WRONG[:-1]}")
    assert [finding.verdict for finding in findings] == ["supported", "unsupported"]


@pytest.mark.parametrize("text", ["x" * 40_001, " ".join(f"NCT99{n:06}" for n in range(51))])
def test_a_text_past_the_limits_is_refused(agent, text):
    with pytest.raises(ClinAgentError, match="Check it in parts"):
        agent.check(text)


def test_the_exit_code_says_whether_anything_is_unsupported(clinagent):
    assert clinagent("check", RIGHT).code == 0
    ran = clinagent("check", f"{RIGHT} {WRONG}")
    assert ran.code == 1
    assert "2 sentences: 1 unsupported, 0 unchecked, 1 supported." in ran.out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_files_and_standard_input_are_read_in_any_usual_encoding(
    clinagent, monkeypatch, tmp_path, encoding
):
    data = f"Café – news.\r\n\r\n{WRONG}".encode(encoding)
    (tmp_path / "note.txt").write_bytes(data)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    for source in (["--file", "note.txt"], []):
        first, second = json.loads(clinagent("check", "--json", *source).out)
        assert (first["sentence"], second["verdict"]) == ("Café – news.", "unsupported")


@pytest.mark.parametrize(
    ("content", "problem"),
    [(None, "cannot be read"), (b" \n", "no text"), (b"PK\3\4\0\0\x08abcdefgh", "not plain text")],
)
def test_a_check_that_cannot_be_made_has_its_own_exit_code(clinagent, tmp_path, content, problem):
    if content:
        (tmp_path / "note").write_bytes(content)
    ran = clinagent("check", "--file", "note")
    assert ran.code == 2
    assert problem in ran.err


def test_an_outage_does_not_pass_for_a_clean_check(clinagent, monkeypatch, closed_url):
    monkeypatch.setenv("CLINAGENT_CTGOV_URL", closed_url)
    ran = clinagent("check", WRONG)
    assert ran.code == 2
    assert "ClinicalTrials.gov" in ran.out + ran.err


def test_the_reader_is_called_only_when_asked_for(clinagent, reader):
    reader.finds("placebo", "contradicted", line="0.78")
    text = "En NCT99000001 ganó el placebo."
    assert (clinagent("check", text).code, reader.requests) == (0, [])

    ran = clinagent("check", "--reader", text)
    assert ran.code == 1
    assert "https://clinicaltrials.gov/study/NCT99000001\n   > Primary outcome" in ran.out


def test_asking_for_a_reader_when_there_is_none_says_what_to_set(clinagent):
    ran = clinagent("check", "--reader", RIGHT)
    assert (ran.code, ran.out) == (2, "")
    assert "CLINAGENT_READER" in ran.err


def test_a_sentence_is_shown_with_its_nearest_lines_and_a_greeting_with_none(clinagent):
    greeting, claim, _ = clinagent("check", f"Hello, trial team. {RIGHT}").out.split("\n\n")
    assert ">" not in greeting
    assert "enrolment 2,400 (actual)" in claim
