"""The recorded labels, against a reading of their tables that shares no code with ours."""

import re
from collections import Counter
from functools import cache
from itertools import accumulate, count
from xml.dom import minidom

import pytest

from clinagent.records.grid import Grid
from clinagent.records.label import LAYOUTS, parse_label
from clinagent.tools.result import MAX_CHARACTERS
from tests.fakes.model import calls

KERENDIA = "FDA label fc726765-5d5a-4d6e-b037-b847bda9fb7c"
QUOTED = ("indications", "boxed_warning")


@pytest.fixture
def tools(recorded_fda, open_tools):
    return open_tools()


def letters(text):
    return re.sub(r"[\W_]", "", text)


def inside(node):
    """A footnote's words are apart from its cell's."""
    if node.nodeType == node.TEXT_NODE:
        return node.data
    return "" if node.nodeName == "footnote" else "".join(map(inside, node.childNodes))


def children(node, *names):
    return [child for child in node.childNodes if child.nodeName in names]


@cache
def laid_out(markup):
    """The head and body as {column: text} for each row, with every span written out."""
    laid = []
    for group in children(minidom.parseString(markup).documentElement, "thead", "tbody"):
        rows, taken = children(group, "tr"), {}
        for y, row in enumerate(rows):
            for cell in children(row, "td", "th"):
                x = next(x for x in count() if (y, x) not in taken)
                down, across = (int(cell.getAttribute(n) or 1) for n in ("rowspan", "colspan"))
                for place in ((y + j, x + i) for j in range(down) for i in range(across)):
                    taken.setdefault(place, letters(inside(cell)))
        laid += [{x: t for (at, x), t in taken.items() if at == y and t} for y in range(len(rows))]
    return [row for row in laid if row]


def ours(grid):
    rows = (
        {x: text for x, cell in enumerate(row) if (text := letters(without_notes(cell.text)))}
        for row in grid.head + grid.body
    )
    return [row for row in rows if row]


def without_notes(text):
    kept, *noted = text.split("(note: ")
    for part in noted:
        depths = accumulate((c == "(") - (c == ")") for c in part)
        kept += part[next((at for at, depth in enumerate(depths) if depth < 0), len(part)) :]
    return kept


def fields_of(raw, name):
    layout = LAYOUTS[name]
    return [f for f in layout.fields if f in raw] or [f for f in layout.otherwise if f in raw]


def tables_of(raw, name):
    return [markup for field in fields_of(raw, name) for markup in raw.get(f"{field}_table", [])]


def pages(tools, raw, name):
    for page in count(1):
        result = tools.label(drug=f"FDA label {raw['set_id']}", sections=[name], page=page)
        assert result.ok and "Cut short" not in result.text and len(result.text) <= MAX_CHARACTERS
        yield result.text
        if f"page={page + 1}" not in result.text:
            return


def test_every_cell_is_in_its_own_row_and_column(openfda):
    moved, tables = [], 0
    for raw in openfda.labels:
        label = parse_label(raw)
        for name in LAYOUTS.keys() - QUOTED:
            parts = [part for each in label.section(name) for part in each.parts]
            grids = [ours(part) for part in parts if isinstance(part, Grid)]
            tables += len(tables_of(raw, name))
            moved += [(label.name, name) for t in tables_of(raw, name) if laid_out(t) not in grids]
    assert moved == [] and tables > 1_000


def test_the_pages_fit_and_hold_every_word_and_cell(tools, openfda, monkeypatch):
    assert len(openfda.labels) == 200
    # Each label is read from the cache for every page, and its tables need laying out only once.
    parsed = {}
    monkeypatch.setattr(
        "clinagent.sources.fda.labels.parse_label",
        lambda raw: parsed.get(raw["set_id"]) or parsed.setdefault(raw["set_id"], parse_label(raw)),
    )
    lost = []
    for raw in openfda.labels:
        for name in LAYOUTS:
            texts = list(pages(tools, raw, name))
            assert name != "boxed_warning" or len(texts) == 1
            lines = "\n".join(texts).splitlines()
            shown = letters("".join([*map(without_notes, lines), *lines]))
            cells = {c for t in tables_of(raw, name) for row in laid_out(t) for c in row.values()}
            source = " ".join(text for field in fields_of(raw, name) for text in raw[field])
            words = set(map(letters, set(source.split())))
            lost += [(raw["set_id"], name, text) for text in cells | words if text not in shown]
    assert lost == []


@pytest.mark.parametrize(
    ("drug", "section", "find", "line"),
    [
        (
            "dapagliflozin",
            "clinical_studies",
            "-0.86",
            "In Combination with Metformin and a Sulfonylurea > HbA1c (%) > Change from baseline",
        ),
        ("pioglitazone", "adverse_reactions", "13.4", "30 mg + Sulfonylurea N=351: 13.4"),
        ("Zepbound", "clinical_studies", "20.9", "Study 1, ZEPBOUND 15 mg N = 630: -20.9"),
        ("Jardiance", "adverse_reactions", "severe", "Monotherapy (24 weeks) > Overall (%)"),
    ],
)
def test_a_row_names_its_own_trial_and_arms(tools, drug, section, find, line):
    assert line in tools.label(drug=drug, sections=[section], find=find).text


def test_every_brand_finds_its_own_label_in_two_requests(tools, openfda):
    brands = Counter(raw["openfda"]["brand_name"][0].lower() for raw in openfda.labels)
    wrong = []
    for raw in openfda.labels:
        brand, before = raw["openfda"]["brand_name"][0], len(openfda.requests)
        found = tools.label(drug=brand[:200], sections=["boxed_warning"]).retrieved[:1]
        assert len(openfda.requests) - before <= 2
        if brands[brand.lower()] == 1 and found != [f"FDA label {raw['set_id']}"]:
            wrong.append((brand, found))
    assert wrong == []


def test_the_well_known_drugs(recorded_fda, clinagent):
    def said(drug):
        return clinagent("drug", drug).out

    jardiance = said("empagliflozin")
    assert jardiance.startswith("Jardiance (empagliflozin)") and "a repackager's copy" in jardiance
    assert said("allopurinol").startswith("Allopurinol, oral")
    assert "WARNING: RISK OF THYROID C-CELL TUMORS" in said("dulaglutide")
    assert "for semaglutide is 5 December 2017" in said("semaglutide")
    assert "for cisplatin is 19 December 1978" in said("cisplatin")
    assert "No label was found for “pembrolizumab” alone" in said("pembrolizumab")
    assert "does not mean that it is not approved" in said("sacubitril/valsartan")


def test_the_last_trial_that_each_label_names_leads_back_to_a_label(tools, openfda):
    named = {nct_id for raw in openfda.labels for nct_id in parse_label(raw).nct_ids[-1:]}
    named |= {"NCT04435626", "NCT03548935", "NCT03057951"}
    assert len(named) > 30
    assert [i for i in sorted(named) if i not in tools.label(nct_id=i).retrieved] == []


def test_an_approval_and_its_trial_with_the_evidence_a_click_away(
    standin, recorded_fda, model, reader, slack
):
    reader.finds("LVEF", "borne_out", line="is indicated")
    reader.finds("0.84", "borne_out", line=r"RR\] 0\.84|6001")
    model.script(
        calls(("search_fda", {"drug": "finerenone"})),
        calls(("search_fda", {"drug": "finerenone", "nct_id": "NCT04435626"})),
        f"Yes: Kerendia's US label covers heart failure with LVEF of 40% or more [{KERENDIA}]. "
        "It rests on FINEARTS-HF [NCT04435626], in 6,001 patients: rate ratio 0.84 (95% CI 0.74 to "
        f"0.95) [{KERENDIA}].",
    )
    question = slack.mention(
        "Is finerenone approved for heart failure, and which trial supports it?"
    )
    replies = slack.replies_to(question)
    text = "\n".join(reply.text for reply in replies)
    assert "every claim matches its record" in text and "United States only" in text
    assert "Kerendia is indicated to reduce the risk of" in text
    assert "95% CI 0.74-0.95" in slack.click(replies[-1], "Show evidence").text
