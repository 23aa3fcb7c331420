"""An answer as cards: within Teams's limits, with nothing cut and nothing live."""

import base64
import io
import re

import pytest
from PIL import Image

from bot.chat.platform import File
from bot.teams.cards import pictures
from clinagent.answer import Answer, Citation, Finding, Step, Table
from tests.fakes.teams_cards import cards_of, check_card, nodes, text_of

TRIAL = "NCT99000001"
URL = f"https://clinicaltrials.gov/study/{TRIAL}"
HOSTILE = "**a** [b](https://evil.example) <at>c</at> {{DATE(2017-02-14T06:08:39Z)}} 2*3*4"


def answer(text="Yes.", **fields):
    cited = [Citation(id=TRIAL, title=fields.pop("title", "VELA-HF"), url=URL)]
    named = {"id": "a", "conversation": "teams:t:a:1:personal-0", "question": "Did it help?"}
    return Answer(**named, status="answered", text=text, citations=cited, model="m", **fields)


def table(rows, columns=("Arm", "Events")):
    return Table(name="t", title="Events", columns=list(columns), rows=rows)


def finding(*lines):
    evidence = {"evidence": lines, "sources": [TRIAL] * len(lines)}
    return Finding(sentence="It helped.", verdict="supported", reason="", **evidence)


def step(**fields):
    return Step(**{"tool": "search_trials", "arguments": {}, "ok": True, **fields})


def test_one_card_holds_the_answer_and_folds_its_reasoning_and_evidence_away():
    parts = {"tables": [table([["Placebo", 12]])], "steps": [step(purpose="Read the results")]}
    (card,) = cards_of(answer(f"It helped [{TRIAL}].", findings=[finding("HR 0.78")], **parts))
    shown, whole = text_of(card), text_of(card, unfolded=True)

    assert all(words in shown for words in ("It helped", "Placebo", "VELA-HF", "AI-written"))
    assert all(words in whole and words not in shown for words in ("Read the results", "HR 0.78"))
    titles = [action["title"] for node in nodes(card) for action in node.get("actions", [])]
    assert titles[:4] == ["Show reasoning", "Show evidence", "👍", "👎"]


def test_text_from_records_and_models_stays_text():
    parts = {"tables": [table([[HOSTILE, 1]])], "steps": [step(purpose=HOSTILE)]}
    (card,) = cards_of(answer(f"{HOSTILE} [{TRIAL}]", title=HOSTILE, notices=[HOSTILE], **parts))
    assert text_of(card, unfolded=True).replace("\u2060", "").count(HOSTILE) == 4
    assert {node["url"] for node in nodes(card) if "url" in node} == {URL}


WORDS = [f"w{number}x" for number in range(9_000)]
ROWS = [[word, 1] for word in WORDS[:400]]


@pytest.mark.parametrize(
    ("fields", "count"),
    [
        ({"text": " ".join(WORDS)}, 9_000),
        ({"text": "🧪".join(WORDS)}, 9_000),
        ({"text": "\n".join(f"- {word}" for word in WORDS[:400])}, 400),
        ({"tables": [table(ROWS)]}, 400),
        (
            {
                "tables": [
                    table(
                        [[*row, *range(9)] for row in ROWS[:60]], [f"Column{n}" for n in range(11)]
                    )
                ]
            },
            60,
        ),
        ({"tables": [table([[" ".join(WORDS), 1]])]}, 9_000),
        (
            {"findings": [finding(*WORDS[:400])]},
            400,
        ),
    ],
    ids=["prose", "one word", "a list", "a long table", "a wide table", "a cell", "evidence"],
)
def test_a_long_answer_continues_in_further_cards_with_nothing_cut(fields, count):
    cards = cards_of(answer(**fields))
    whole = "".join(text_of(card, unfolded=True) for card in cards).replace("\n", "")
    assert len(cards) > 1 and re.findall(r"w\d+x", whole) == WORDS[:count]


@pytest.mark.parametrize(("height", "strips"), [(600, 1), (1500, 1), (4000, 3)])
def test_a_chart_fits_teams_and_a_tall_one_stays_sharp(height, strips):
    Image.new("RGB", (1170, height), "white").save(drawn := io.BytesIO(), "PNG")
    card = pictures.card(File("a.png", drawn.getvalue(), "Title", "Figures"))
    check_card(card)
    shown = [Image.open(io.BytesIO(base64.b64decode(i["url"].split(",")[1]))) for i in card["body"]]
    assert len(shown) == strips and shown[0].width >= 780
    assert sum(each.height for each in shown) == pytest.approx(
        height * shown[0].width / 1170, abs=1
    )
