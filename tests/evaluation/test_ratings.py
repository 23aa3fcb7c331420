"""Phase 3: the blinded sheet, reading it back, and agreement between raters."""

import csv
import json
from pathlib import Path

import openpyxl
import pytest

from clinagent.errors import ClinAgentError
from clinagent.evaluation import experts, sheets

HEADINGS = ["Item", "Answer", *sheets.CRITERIA]
ANSWER = 'One; two, "three"\n| a | b |\n| é | d |'


def save(rows, name="filled.csv", encoding="utf-8", delimiter=","):
    with Path(name).open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return Path(name)


def test_a_blind_sheet_goes_out_and_its_ratings_give_phase_3(model, clinagent):
    model.respond = lambda request: "I can help with questions about clinical trials."
    turns = ["=1+1;@SUM(A1)", "NCT99000001"]
    Path("q.jsonl").write_text("\n".join(json.dumps({"id": t, "turns": [t]}) for t in turns))
    command = ["eval", "q.jsonl", "--json", "--model", "none", "--model", "openai:scripted"]
    clinagent(*command)
    (blank,) = Path("evaluation").glob("rating-sheet-*.csv")
    with blank.open(encoding="utf-8-sig", newline="") as file:
        headings, *rows = csv.reader(file)
    assert sorted(row[1] for row in rows) == ["'=1+1;'@SUM(A1)"] * 2 + ["NCT99000001"] * 2
    assert rows == sorted(rows)
    assert not any(word in str(rows) for word in ("scripted", "AI-written", "Written by code"))

    def rated(low):
        return [headings, *([*r[:3], *[low if "I can help with" in r[2] else 5] * 8] for r in rows)]

    filled = save(rated(1), blank).read_bytes()
    save([*rated(3), ["R00000000", "", "", 4]], "second.csv")
    ran = clinagent(*command, "--ratings", str(blank), "--ratings", "second.csv")
    rules, scripted = json.loads(ran.out)["backends"].values()
    assert (rules["phase3"]["score"], rules["phase3"]["identical"]) == (1, 1)
    phase3 = scripted["phase3"]
    assert (phase3["score"], phase3["raters"], phase3["identical"]) == (0.625, 2, 0.5)
    phases = rules["phase1"]["goal_achievement"] + rules["phase2"]["react_quality"] + 1
    assert rules["overall"] == pytest.approx(phases / 3)
    assert "left out: R00000000" in ran.err
    assert blank.read_bytes() == filled


@pytest.mark.parametrize(
    ("encoding", "delimiter", "four"),
    [
        ("utf-8-sig", ",", "4"),
        ("cp1252", ";", "4,0"),
        ("utf-16", "\t", " 4.00E+00 "),
        ("xlsx", "", 4),
    ],
)
def test_a_sheet_is_read_however_it_was_saved(encoding, delimiter, four):
    headings = [name.upper() for name in reversed(HEADINGS)]
    rows = [["Ratings by AB"], [], headings, ["n/a", *[""] * 6, four, ANSWER, "r1a2b3c4d"]]
    path = Path("filled")
    if encoding == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        save(rows, path, encoding, delimiter)
    assert sheets.read(path) == {("R1A2B3C4D", "Clarity"): 4}


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ([HEADINGS, ["R1A2B3C4D", ANSWER, 4, 6]], "'6' in row 2, under Completeness"),
        ([HEADINGS, ["R1A2B3C4D", ANSWER, "3,5"]], "whole number from 1 to 5"),
        ([HEADINGS, ["", ANSWER, 4]], "row 2, but no item code"),
        ([HEADINGS, ["R1A2B3C4D", "", 4], ["R1A2B3C4D", "", 2]], "differently, in row 3"),
        ([HEADINGS, ["R1A2B3C4D", ANSWER]], "holds no ratings"),
        ([[*HEADINGS, "Clarity 2"]], "a heading twice"),
        ([HEADINGS[:-1]], "is not a rating sheet"),
    ],
)
def test_a_sheet_that_cannot_be_trusted_is_refused(rows, problem):
    with pytest.raises(ClinAgentError, match=problem):
        sheets.read(save(rows))


def test_agreement_matches_krippendorffs_own_example():
    units = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11"]
    assert experts.alpha([list(map(int, unit)) for unit in units]) == pytest.approx(0.849, abs=1e-3)
    assert experts.alpha([[5, 5], [5, 5]]) is None
