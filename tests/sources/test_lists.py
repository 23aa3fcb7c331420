"""A team's own list of trials, in the forms that people save it."""

import io
import logging
import zipfile

import openpyxl
import pytest

from clinagent import Upload
from clinagent.sources import uploads
from tests.fakes import workbooks
from tests.fakes.model import calls
from tests.fakes.records import study

A, B, C, D = (f"NCT9900000{n}" for n in range(1, 5))
TABLE = f'Drug,NCT Number,Notes\nVélatrexin,{A},"Follows {C}, see\n{D}"\nOther,{B},\n'
FULL_WIDTH = "".join(chr(ord(letter) + 0xFEE0) for letter in A)


def workbook(*sheets, change=lambda book: None):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for index, rows in enumerate(sheets):
        sheet = book.create_sheet("Quillfeather") if index else book.active
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(out)
    return out.getvalue()


def archive(name, data):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        zipped.writestr(name, data)
    return out.getvalue()


def link(book):
    book.active["A2"].hyperlink = f"https://clinicaltrials.gov/study/{A}"


def hide(book):
    book.active.row_dimensions[2].hidden = True


def upload(data):
    return Upload("list.csv", data.encode() if isinstance(data, str) else data)


SAME_LIST = {
    **{name: TABLE.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
    **{f"separated by {mark!r}": TABLE.replace(",", mark) for mark in ",;\t|"},
    "lower case, old Mac lines": TABLE.lower().replace("\n", "\r"),
    "titles and empty rows": f"sep=,\nRivals, of {C}\n,,\n\n{TABLE}\n,Except {D},\n",
    "no header": f"{A},Like {C}\n{B},none\n",
    "a heading of its own": f"Ref;Notes\n{A};Like {C}\n{B};none\n",
    "other trials' links": f"Link,NCT ID\nclinicaltrials.gov/study/{C},{A}\n,{B}\n",
    "related trials": f"Trial\tRelated NCT\n{A}\t{C}\n{B} (after {D})\t{D}\n",
    "mentions under Study": f"Study,URL\nAfter {C},www.x.org/{A}\nNew,www.x.org/{B}\n",
    "a stray quote": f'Notes\tNCT\n"open\t{A}\nfine\t{B}\n',
    "a stray NUL": TABLE.replace("Other", "Ot\0her"),
    "a title and no heading": f"Rivals of {C}\nRef,Drug\n{A},x\n{B},y\n",
    "one line": f"{A}, {B}",
    "prose": f"Please check {A}, and, if you can,\nnct 9900 0002 as well.",
    "pasted characters": f"{FULL_WIDTH}\nNCT\u200b99000002\u00a0\n",
    "a cover sheet": workbook([[f"Compare with {C}"]], [["NCT #"], [A], [], [B]]),
    "links": workbook(
        [["NCT ID"], ["VELA"], [f'=HYPERLINK("https://clinicaltrials.gov/study/{B}","Two")']],
        change=link,
    ),
    "runs, a pronunciation and a prefix": workbooks.workbook(
        f'<x:row><x:c t="s"><x:v>0</x:v></x:c></x:row>\n{workbooks.row(B)}',
        shared=f"<si><r><t>{A[:5]}</t></r> <r><t>{A[5:]}</t></r><rPh><t>{C}</t></rPh></si>",
    ),
    "a cell in the far corner": workbook(
        [[A], [B]], change=lambda book: book.active.cell(2**20, 2**14, "x")
    ),
    "a short Windows file": f"{A} ±\n{B} ".encode("cp1252"),
    "another code page": f"試験,NCT\n心不全、,{A}\n研究,{B}\n".encode("shift_jis"),
    "UTF-16 with an end mark": TABLE.encode("utf-16") + b"\x1a",
    "UTF-8 with a damaged byte": f"NCT ID,Like\n{A},{C}\n{B},{D}\n".encode("utf-8-sig") + b"\x81",
    "padded with zeros": f"{A}\n{B} ".encode() + bytes(40),
}


def test_a_list_reads_the_same_however_it_was_saved(agent):
    answers = {name: agent.ask("", files=[upload(data)]) for name, data in SAME_LIST.items()}
    read = {name: a.search and a.search.filters["nct_ids"] for name, a in answers.items()}
    assert read == {name: [A, B] for name in SAME_LIST}


def test_each_choice_is_told_to_the_reader(agent):
    for data, notice in [
        (TABLE, f"only mentioned beside the list: {C}, {D}."),
        (f"Ours,Theirs\n{A},{B}\n", "Columns A, B hold ids, and all were taken."),
        (f"We like {A} more than {B}", "every NCT ID in the text was taken."),
        (workbook([[A]], [[B], [C]]), "Sheets 1 (1 id), 2 (2 ids) were read as one list."),
        (workbook([[A], [B]], change=hide), "1 hidden or filtered-out row."),
        (f"NCT ID,Drug\n{A},x\n99000002,y\n", "no NCT ID in column A, row 3."),
        (f'NCT ID,Drug\n{A},"cut sho', "check that it was not cut short."),
    ]:
        assert notice in " ".join(agent.ask("", files=[upload(data)]).notices)


def test_malformed_repeated_old_and_unknown_ids_are_each_reported(agent, registry):
    registry.add(study("NCT99000010", aliases=["NCT99000011"]))
    lines = [A, A, "NCT9900001", "NCTO9900002", "NCT99000011", "NCT99000010", "NCT99000777"]
    answer = agent.ask("", files=[upload("\n".join(lines))])
    assert [row[0] for row in answer.tables[0].rows] == [A, "NCT99000010"]
    assert answer.notices == [
        "list.csv: Left out as malformed (not NCT and eight digits): NCT9900001, NCTO9900002.",
        f"Listed more than once, and counted once: {A}.",
        "Old ids, counted under the current ones: NCT99000011 (now NCT99000010).",
        "Left out as not found on ClinicalTrials.gov: NCT99000777.",
    ]
    assert answer.steps[0].result == "The list has 2 trials, after leaving out 1 not found."


def test_with_no_model_a_list_is_not_passed_off_as_the_answer(agent):
    answer = agent.ask("Which of these are double-blind?", files=[upload(A)])
    assert "not answered the question" in answer.notices[0]


def test_an_outage_is_never_reported_as_not_found(agent, registry):
    agent.ask(A)
    registry.fail("500", 99)
    partly = agent.ask("", files=[upload(f"{A}\n{B}")])
    assert partly.search.total == 2
    assert partly.notices == [f"Kept unchecked, because ClinicalTrials.gov failed: {B}."]
    failed = agent.ask("", files=[upload(B)])
    assert (failed.status, failed.notices) == ("failed", [])
    assert "HTTP 500" in failed.text


def test_a_file_that_cannot_be_used_is_declined_with_its_cause(agent, registry, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(uploads.MAX_BYTES + 1)
    for file, cause in [
        (upload(b" \r\n"), "is empty"),
        (upload(b"%PDF-1.7 NCT99000001"), "is a PDF"),
        (upload(b"\x89PNG\r\n"), "is an image"),
        (upload(b"\xd0\xcf\x11\xe0\xa1"), "such as .xls"),
        (upload(bytes(range(256))), "binary"),
        (upload(workbook([[A]])[:900]), "is damaged"),
        (upload(archive("xl/workbook.xml", "<open")), "is damaged"),
        (upload(archive("word/document.xml", A)), "is a Word document"),
        (upload(archive("xl/workbook.xml", bytes(100_000_001))), "limit of 100 MB"),
        (upload("\n".join(f"NCT99{n:06}" for n in range(10_001))), "limit of 10,000"),
        (upload("a,b\n1,2"), "lists no NCT IDs"),
        (tmp_path / "huge.csv", "limit of 50 MB"),
        (tmp_path / "absent.csv", "No such file"),
        (tmp_path, "is a folder"),
    ]:
        answer = agent.ask("How many of these?", files=[file])
        assert answer.status == "declined"
        assert cause in answer.text
    assert not registry.requests


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda: [f"<row>{'<c/>' * 1_000_100}</row>"], "limit of 1,000,000 cells"),
        (lambda: [f"<x:row>{'<x:c/>' * 400_000}</x:row>"] * 3, "limit of 1,000,000 cells"),
        (lambda: ["<row/>" * 260_000], "limit of 250,000 rows"),
        (lambda: ["<a>" * 50_000 + "</a>" * 50_000], "is damaged"),
        (lambda: [f'<row a="{"x" * 2_000_000}"/>'], "is damaged"),
    ],
    ids=["one row", "several sheets", "rows", "deep", "one tag"],
)
def test_a_small_workbook_that_would_cost_a_lot_is_refused(agent, write, cause):
    answer = agent.ask("", files=[upload(workbooks.workbook(workbooks.row(A), *write()))])
    assert answer.status == "declined"
    assert cause in answer.text


def test_a_workbooks_entities_are_not_expanded(agent):
    data = workbooks.workbook(workbooks.row("&a;"), prolog=f'<!DOCTYPE a [<!ENTITY a "{A}">]>')
    assert "is damaged" in agent.ask("", files=[upload(data)]).text


@pytest.mark.parametrize(
    "data",
    ["Renal function was distinct.", "", "Is it NCT1234?", workbook([["Dose"], [5]])],
    ids=["prose", "empty", "malformed", "workbook"],
)
def test_a_file_with_no_ids_does_not_cost_the_answer(agent, data):
    answer = agent.ask(f"Who sponsors {A}?", files=[upload(data)])
    assert "Northwind Pharma" in answer.text
    assert answer.notices[0].startswith("I answered without what was attached: list.csv")
    assert agent.ask("", files=[upload(data)]).status == "declined"


def test_the_model_is_told_that_a_file_went_unread(agent, model):
    model.script("I cannot see it.")
    agent.ask("Summarise this", files=[upload("Renal function was distinct.")])
    assert "file that was not read" in model.requests[0].text
    assert "Renal" not in model.requests[0].text


def test_a_list_that_cannot_be_read_stops_the_answer(agent):
    answer = agent.ask(f"Is {A} in these?", files=[upload("Notes"), upload(workbook([[B]])[:900])])
    assert (answer.status, answer.steps) == ("declined", [])


def test_files_make_one_list_and_an_unreadable_one_is_named(agent):
    answer = agent.ask("", files=[upload(B), Upload("scan.pdf", b"%PDF"), upload(A)])
    assert answer.search.filters == {"nct_ids": [B, A]}
    assert answer.notices[0].startswith("scan.pdf is a PDF")


def test_the_model_learns_of_the_list_and_of_nothing_else_in_the_file(
    agent, model, tmp_path, caplog
):
    caplog.set_level(logging.DEBUG)
    secret = "Quillfeather"
    rows = [[secret, "NCT ID"], [secret, A], [secret, f"{B} {secret}"], [secret, f"NCT12{secret}"]]
    files = [upload(workbook([[secret]], rows)), upload(f"{secret},{A}")]
    model.script("Noted.", calls(("analyze_trials", {"breakdown": ["status"]})), "Counted.")
    first = agent.ask("Keep these in mind", files=files)
    second = agent.ask("Count them by status", first.conversation)
    assert f"list_1: 2 trials (the asker's own list, from a file: {A} {B})" in (
        model.requests[1].system
    )
    assert second.search.filters == {"nct_ids": [A, B]}
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    seen = f"{[request.body for request in model.requests]} {caplog.text} {stored} {first}"
    assert secret.lower() not in seen.lower()


@pytest.mark.parametrize(("question", "status"), [("", "answered"), ("How many?", "declined")])
def test_no_model_is_asked_with_no_question_or_no_trials(agent, model, question, status):
    answer = agent.ask(question, files=[upload("NCT99000777" if question else A)])
    assert (answer.status, model.requests) == (status, [])


def test_a_long_list_outlasts_an_outage_if_any_of_it_is_saved(agent, registry):
    agent.ask(A)
    registry.fail("500", 99)
    listed = [A, *(f"NCT98{n:06}" for n in range(1100))]
    assert agent.ask("", files=[upload("\n".join(listed))]).search.total == 1101
