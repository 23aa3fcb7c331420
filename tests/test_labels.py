"""Labels in answers: quoted, cited, checked and exported, or turned off."""

import io

import docx

from clinagent import ClinAgent
from tests.fakes.model import calls
from tests.fakes.openfda import BOXED, INDICATION, VELATRA, set_id

LINK = f"https://dailymed.nlm.nih.gov/dailymed/drugInfo.cfm?setid={set_id(1)}"
READ = calls(("search_fda", {"drug": "velatrexin"}))
QUESTION = "Is velatrexin approved for heart failure?"


def test_code_adds_the_labels_own_words_and_the_caveats_and_exports_it(fda, model, agent):
    model.script(READ, f"Its US label covers heart failure [{VELATRA}].")
    answer = agent.ask(QUESTION)

    assert "search_fda" in model.requests[0].tools
    assert INDICATION in answer.text and "Stop VELATRA when pregnancy" in answer.text
    for words in ("United States only", "no proof of approval", "unvalidated", "Velaject", LINK):
        assert words in answer.markdown

    for all_matches in (False, True):
        ris = agent.export(answer, "ris", all_matches=all_matches).data.decode()
        assert "AU  - Northwind Pharma," in ris and f"UR  - {LINK}" in ris
    brief = docx.Document(io.BytesIO(agent.export(answer, "docx").data))
    text = "\n".join(paragraph.text for paragraph in brief.paragraphs)
    assert BOXED.split(" [")[0] in text and 'openfda.generic_name:"velatrexin"' in text


def test_a_claim_on_a_label_is_checked_against_its_rows(fda, reader, agent):
    reader.finds("9.5%", "borne_out", line=r"9\.5")
    reader.finds("6.0%", "contradicted", line=r"9\.5")
    true, false = (
        agent.check(f"Hypotension occurred in {share} on Velatra [{VELATRA}].", reader=True)[0]
        for share in ("9.5%", "6.0%")
    )
    assert false.verdict == "unsupported" and "Placebo: 6.0" in false.evidence[0]
    assert true.verdict == "supported"


def test_when_off_the_asker_is_told_how_to_turn_it_on_and_nothing_is_sent(fda, model, monkeypatch):
    monkeypatch.delenv("CLINAGENT_FDA")
    model.script(READ, "I cannot tell.")
    with ClinAgent() as agent:
        assert "CLINAGENT_FDA=1" in agent.ask(QUESTION).markdown
        assert "search_fda" not in model.requests[0].tools
        (finding,) = agent.check(f"It treats gout [{VELATRA}].")
        assert finding.verdict == "unchecked" and "CLINAGENT_FDA=1" in finding.reason
    assert not fda.requests


def test_with_no_model_a_question_on_approval_is_pointed_to_the_command(fda, agent):
    assert "/drug NAME" in agent.ask(QUESTION).markdown
    assert INDICATION in agent.ask(LINK).text


def test_the_command_needs_no_model(fda, model, clinagent, monkeypatch):
    ran = clinagent("drug", "velatrexin")
    assert ran.code == 0 and not model.requests
    for words in (INDICATION, "FETAL TOXICITY", "15 February 2019"):
        assert words in ran.out

    fda.fail("404", 9)
    assert clinagent("drug", "borvanib").code == 1
    monkeypatch.delenv("CLINAGENT_FDA")
    assert "CLINAGENT_FDA=1" in clinagent("drug", "velatrexin").out


def test_the_sample_has_a_label_that_links_nowhere(clinagent):
    out = clinagent("drug", "--sample", "fictagliflozin").out
    assert "KETOACIDOSIS" in out and "4 May 2021" in out and "https://" not in out


def test_the_slash_command_answers_privately(fda, slack):
    (reply,) = slack.replies_to(slack.command("/drug velatrexin"))
    assert reply.content["response_type"] == "ephemeral"
    assert INDICATION in reply.text and BOXED in reply.text and LINK in reply.links.values()
    assert "/drug empagliflozin" in slack.command("/drug").ack.body["text"]
