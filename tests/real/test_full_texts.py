"""The recorded full texts, against a reading of their XML that shares no code with ours."""

import json
import re
from itertools import count
from xml.dom import minidom

import pytest

from clinagent.records import jats
from clinagent.tools.result import MAX_CHARACTERS
from tests.fakes.model import calls
from tests.real.conftest import SHARED

FOLDER = SHARED / "data" / "pmc"
PAPERS = sorted(path.stem for path in FOLDER.glob("PMC*.xml"))
SECTIONS = ["introduction", "methods", "results", "discussion", "tables", "other"]


def letters(text):
    return re.sub(r"[\W_]", "", text)


def inside(node):
    if node.nodeType == node.TEXT_NODE:
        return node.data
    text = "".join(map(inside, node.childNodes))
    is_reference = node.nodeName == "xref" and node.getAttribute("ref-type") == "bibr"
    return "" if is_reference and letters(text).isdecimal() else text


def tables_of(paper):
    """Each table as {column: text} for each row, with every span written out."""
    document = minidom.parse(str(FOLDER / f"{paper}.xml"))
    for table in document.getElementsByTagName("table"):
        rows = table.getElementsByTagName("tr")
        taken = {}
        for y, row in enumerate(rows):
            for cell in (node for node in row.childNodes if node.nodeName in ("td", "th")):
                x = next(x for x in count() if (y, x) not in taken)
                down, across = (int(cell.getAttribute(n) or 1) for n in ("rowspan", "colspan"))
                for below in range(y, min(y + down, len(rows))):
                    taken |= {(below, x + n): inside(cell).strip() for n in range(across)}
        laid = [{x: t for (at, x), t in taken.items() if at == y and t} for y in range(len(rows))]
        yield [{x: letters(text) for x, text in row.items()} for row in laid if row]


def parsed(paper):
    root = jats.parse_xml((FOLDER / f"{paper}.xml").read_bytes())
    return jats.parse_paper(root if root.tag == "article" else root[0])


def pages(tools, paper, sections):
    for page in count(1):
        result = tools.papers(pmids=[paper], sections=sections, page=page)
        assert result.ok and "Cut short" not in result.text and len(result.text) <= MAX_CHARACTERS
        yield result.text
        if f"page={page + 1}" not in result.text:
            return


@pytest.mark.parametrize("paper", PAPERS)
def test_every_cell_is_in_its_own_row_and_column(paper):
    ours = [
        [{x: letters(c.text) for x, c in enumerate(row) if c.text} for row in grid.head + grid.body]
        for table in parsed(paper).full_text.tables
        for grid in table.grids
    ]
    assert ours == list(tables_of(paper))


@pytest.mark.parametrize("paper", PAPERS)
def test_the_pages_fit_and_hold_every_paragraph_and_cell(standin, tools, paper):
    shown = letters(re.sub(r"(?m)^## .*|^- ", "", "\n".join(pages(tools, paper, SECTIONS))))
    for paragraph in parsed(paper).full_text.paragraphs:
        assert letters(paragraph.text)[:25] in shown
    tables = letters("".join(pages(tools, paper, ["tables"])))
    cells = [text for table in tables_of(paper) for row in table for text in row.values()]
    assert [text for text in cells if text not in tables] == []


def test_ids_licences_and_protocols_are_as_the_index_has_them():
    for entry in json.loads((FOLDER / "index.json").read_text()):
        paper = parsed(entry["file"].removesuffix(".xml"))
        assert (paper.pmid, paper.doi) == (entry["pmid"] or "", entry["doi"])
        assert len(paper.full_text.tables) <= entry["tables"]
        assert paper.full_text.licence.startswith(("licence CC BY", "licence CC0"))
        is_plan = entry["note"].startswith(("Protocol", "Design paper"))
        assert (paper.design == "Protocol") == is_plan


def test_a_withheld_body_is_abstract_only(standin, tools):
    assert "ABSTRACT ONLY" in tools.papers(pmids=["PMC12140448"], sections=["results"]).text


def test_a_tables_row_answers_in_one_call_with_its_evidence_a_click_away(
    standin, model, reader, slack
):
    reader.finds("31.2", "borne_out", line="Robot-assisted lap")
    model.script(
        calls(("search_pubmed", {"pmids": ["PMC4480825"], "find": "robot-assisted surgery"})),
        "44 of 141 men on placebo (31.2%) had robot-assisted surgery [PMC4480825].",
    )
    reply = slack.replies_to(slack.mention("In PMC4480825, how many had robotic surgery?"))[-1]
    assert "full text of PMC4480825, licence CC BY" in reply.text
    assert "every claim matches its record" in reply.text
    assert "Placebo (N = 141): 44 (31.2)" in slack.click(reply, "Show evidence").text


def test_a_paper_of_two_trials_is_compared_on_the_right_one(standin, model, reader, slack):
    reader.finds("10.5", "borne_out", line=r"10\.5 mg|defined as at least 2")
    reader.finds("13", "borne_out", line="13 children|enrolment 13")
    model.script(
        calls(("search_pubmed", {"pmids": ["PMC5440538"], "nct_ids": ["NCT01382212"]})),
        "Both give 13 children [NCT01382212] [PMC5440538]. The registry defines hypercalcaemia as "
        "over 10.2 mg/dL [NCT01382212], and the paper's 23% uses over 10.5 mg/dL [PMC5440538].\n\n"
        "[table: registered-1]",
    )
    question = slack.mention("Does PMC5440538 report what NCT01382212 registered?")
    text = "\n".join(reply.text for reply in slack.replies_to(question))
    assert "every claim matches its record" in text and "current version" in text
    assert ">10.5 mg/dL" in text
    assert "Of the 13 children enrolled" in text and "3/4" not in text


def test_the_abstracts_own_figure_is_set_beside_the_registration(standin, tools):
    text = tools.papers(pmids=["PMC5440538"], nct_ids=["NCT01382212"]).text
    assert re.search(r"Abstract > Results: .* 21% ", text) and " 23% " in text
