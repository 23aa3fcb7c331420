import random

import pytest

from clinagent.answer import Draft
from clinagent.check import sentences
from clinagent.check.citations import NOTHING_LEFT, check_citations
from clinagent.check.spelling import normalised

A, B, P, FAKE = "NCT99000001", "NCT99000002", "PMID 99000001", "NCT99000777"
GOOD = f"It helped [{A}]."


def check(text, asked=""):
    return check_citations(Draft(text=text, model="scripted"), [A, B, P], asked)


@pytest.mark.parametrize(
    "parts",
    [
        ["It was 6.9 vs. 8.7 (p = 0.03).", "eGFR fell, e.g. In older patients."],
        [f"Kim et al. [{P}] found it.", "So did Lee et al. (2021) in the U.S. Army."],
        [f"It helped. [{A}] [{P}]", "It was safe."],
        ["It helped.", f"[{B}] is recruiting."],
        ["**Yes.**", "Did it last?", 'They said "no."', "12 did."],
        ["It ran in the U.S.", "The sponsor, Acme Inc. of Ohio, treated E. coli."],
        [f"It wraps\nover lines\n[{A}].", "Fine"],
    ],
)
def test_prose_is_split_where_sentences_end(parts):
    assert [unit.text for unit in sentences.split(" ".join(parts))] == parts


def test_headings_items_and_rows_are_units():
    text = "## Title\n\nTwo:\n1. One. Still one.\n   - Inner\n\n| a |\n| - |\n| b |"
    assert [(unit.kind, unit.text) for unit in sentences.split(text)] == [
        ("heading", "## Title"),
        ("sentence", "Two:"),
        ("item", "One. Still one."),
        ("item", "Inner"),
        ("header", "| a |\n| - |"),
        ("row", "| b |"),
    ]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (f"[{A}, {B}]", f"[{A}] [{B}]"),
        (f"[{A}][{P}]", f"[{A}] [{P}]"),
        (f"({A}; PMID: 99000001)", f"[{A}] [{P}]"),
        ("(PMIDs 99000001 and 99000002)", f"[{P}] [PMID 99000002]"),
        ("nct 99000001", f"[{A}]"),
        ("[pmid:99000001]", f"[{P}]"),
        ("**PMID:** 99000001", f"[{P}]"),
        (f"`{A}`", f"[{A}]"),
        (f"([{A}])", f"[{A}]"),
        (f"[{A}, results]", f"([{A}], results)"),
        (f"{A}(VELA)", f"[{A}] (VELA)"),
        (f"[{A}](https://clinicaltrials.gov/study/{A})", f"[{A}]"),
        (f"[VELA-HF](https://clinicaltrials.gov/study/{A})", f"VELA-HF [{A}]"),
        ("PMID [99000001](https://pubmed.ncbi.nlm.nih.gov/99000001/)", f"[{P}]"),
        ("https://pubmed.ncbi.nlm.nih.gov/99000001/.", f"[{P}]."),
        ("| n | PMID |\n|-|-|\n| 12000 | 99000001 |", f"| n | PMID |\n|-|-|\n| 12000 | [{P}] |"),
        ("[table: results] [95% CI]", "[table: results] [95% CI]"),
    ],
)
def test_citations_get_one_spelling(written, expected):
    assert normalised(written) == expected
    assert normalised(expected) == expected


INVENTED = [
    *[f"[{FAKE}]", FAKE.lower(), f"[{A}, {FAKE}]", "(PMID: 777)", "NCT777", "NCT990007770"],
    *["NCT9900**0777**", "NCT9900\u200b0777", "NCT9900\x000777", "&#78;CT99000777", "NCTXXXX777"],
    *["[a paper](https://pubmed.ncbi.nlm.nih.gov/777/)", "PMID 7770000000000", "PMID\n777"],
]


@pytest.mark.parametrize("invented", INVENTED)
def test_a_sentence_with_an_invented_id_is_removed_and_the_reader_told(invented):
    draft, removed = check(f"{GOOD} It cured all {invented}. It was safe.")
    assert draft.text == f"{GOOD} It was safe."
    assert [finding.verdict for finding in removed] == ["unsupported"]
    assert "1 statement was removed" in draft.notices[0]
    assert "777" not in draft.notices[0]


def test_no_arrangement_of_markdown_lets_an_invented_id_through():
    rng = random.Random(3)
    pieces = ["\n", "\n\n", "\n- ", "\n  1. ", "\n> ", "\n# ", " | ", "\n|-|-|\n", "\n```", "\n["]
    pieces += ["]: ", "**", ". ", " vs. ", "Words", GOOD, "\n    ", f" {FAKE} ", " PMID 777 "]
    for _ in range(500):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 20)))
        assert all(text[unit.start : unit.end] == unit.text for unit in sentences.split(text))
        assert "777" not in check(text)[0].text, text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{GOOD} Others:\n\n- {FAKE}\n  - HR 0.5\n\nEnd.", f"{GOOD}\n\nEnd."),
        (f"- One\n- {FAKE}\n- Three", "- One\n- Three"),
        (f"{GOOD}\n\n## More\n\n| id |\n| - |\n| {FAKE} |", GOOD),
        (f"| id |\n| - |\n| {FAKE} |\n| {A} |", f"| id |\n| - |\n| [{A}] |"),
        (f"## One\n{GOOD}\n\n## {FAKE}\nIt enrolled 40.", f"## One\n{GOOD}"),
        (f"**Yes. It cured all. [{FAKE}]** {GOOD}", f"Yes. {GOOD}"),
    ],
)
def test_removal_leaves_tidy_markdown(text, expected):
    assert check(text)[0].text == expected


def test_when_nothing_is_left_the_answer_says_so():
    draft, _ = check(f"# Result\n\nIt cured all [{FAKE}].")
    assert (draft.text, draft.status) == (NOTHING_LEFT, "declined")


@pytest.mark.parametrize("typed", [FAKE, "NCT777", "PMID 777"])
def test_an_id_that_the_asker_typed_may_be_reported_as_not_found(typed):
    text = f"I couldn’t find {typed} in the registry."
    draft, removed = check(text, asked=f"What about {typed}?")
    assert (draft.text, removed) == (text, [])
    assert check(text)[0].text == NOTHING_LEFT


@pytest.mark.parametrize(
    "claim",
    ["{} halved deaths.", "No benefit was found in {}.", "{} was not found, but it worked."],
)
def test_an_id_that_the_asker_typed_supports_no_claim(claim):
    draft, removed = check(claim.format(FAKE), asked=f"Did {FAKE} work?")
    assert (draft.text, draft.status) == (f"I could not retrieve {FAKE}.", "declined")
    assert len(removed) == 1


def test_nesting_too_deep_to_split_hides_no_claim():
    draft, _ = check("> " * 40 + f"{FAKE} halved deaths.", asked=FAKE)
    assert draft.text == f"I could not retrieve {FAKE}."


def test_record_text_quoted_by_code_is_left_alone():
    draft = Draft(text=f"An extension of {FAKE} [{A}].")
    assert check_citations(draft, [A], "") == (draft, [])
