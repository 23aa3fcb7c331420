"""Answers as Slack shows them: whole, within its limits, and with nothing live but citations."""

import random
import re

import pytest

from bot.slack.blocks.trace import trace_view
from clinagent.answer import Answer, Citation, Step, Table
from clinagent.records.ids import url_of
from tests.fakes.slack_blocks import check_modal, live_parts
from tests.fakes.slack_ladder import messages_of, shown

TRIAL = Citation(id="NCT99000001", title="VELA-HF", url=url_of("NCT99000001"))
MARKUP = [
    *("<!channel>", "<@U0BOB>", "@here", "<https://example.org|NCT99000001>", "www.example.org"),
    *("[NCT99000001](https://example.org)", "![x](https://example.org/x.png)", "[NCT99000001]"),
    *("&lt;!here&gt;", "&", "**", "`", "\n\n", "\n- ", "\n    - ", "\n1. ", "\n# ", "\n```\n"),
    *("\n\n| a | |\n|---|--:|\n| | b |\n\n", "\n\n---\n\n", "\x00", "\u202e", "試験", "😀", " "),
]


def answer(text="Yes [NCT99000001].", **fields):
    fields = {"citations": [TRIAL], "question": "?", **fields}
    return Answer(id="a", conversation="c", status="answered", text=text, **fields)


def table(columns, rows, title="Trials"):
    return Table(name="t", title=title, columns=columns, rows=rows)


@pytest.mark.parametrize(
    "text",
    [
        "p<0.05 and HR >1 & rising",
        ">65 years, from ~5% to ~10%",
        "2*10 mg or 3*5 mg in CYP2C19*2/*3 carriers",
        "below <LLOQ> in nct_id and start_date",
        "2019. The trial ended",
        "[NCT99000001]: terminated",
        "<!channel> <@U0BOB> <https://example.org|here>",
    ],
)
def test_text_reads_as_it_was_written(text):
    assert all(form.startswith(text) for form in shown(answer(text)))


def test_a_reply_holds_prose_tables_notices_sources_and_footer_in_order():
    paper = Citation(id="PMID 9", title="Borvanib", url=url_of("PMID 9"), warning="Retracted")
    tables = [table(["Trial", "N"], [["NCT99000001", 1200]]), table(["Arm"], [[None]], "Arms")]
    reply = answer(tables=tables, notices=["Cut short."], citations=[TRIAL, paper])

    assert len(messages_of(reply)) == 2
    order = "Yes.*Trials.*1,200.*Arms.*Arm.*–.*Cut short.*VELA-HF.*Retracted.*Borvanib.*not medical"
    assert all(re.search(order, form, re.DOTALL) for form in shown(reply))


def test_a_private_reply_keeps_its_buttons_however_many_tables_it_has():
    *_, last = messages_of(answer(tables=[table(["A"], [["b"]])] * 5), private=True)
    assert last.blocks[-1]["type"] == "actions"


@pytest.mark.parametrize("private", [False, True])
def test_an_oversized_answer_loses_no_word(private):
    words = [f"w{number}x" for number in range(6000)]
    tall = table(["A"], [[word] for word in words[5000:5900]])
    wide = table(["B"] * 100, [words[5900:]])
    reply = answer(" ".join(words[:5000]), tables=[tall, wide])

    for form in shown(reply, private=private):
        assert re.findall(r"w\d+x", form) == words
    assert not private or len(messages_of(reply, private=True)) <= 4


@pytest.mark.parametrize(
    ("rows", "columns", "cell"), [(99, 20, "abc"), (40, 5, "y" * 45), (0, 3, "")]
)
def test_the_fullest_table_and_longest_steps_fit_every_rung(rows, columns, cell):
    step = Step(tool="t", arguments={}, ok=False, purpose="p" * 999, result="r" * 999)
    full = table([f"Col {n}" for n in range(columns)], [[cell] * columns] * rows)

    for form in shown(answer(tables=[full], steps=[step] * 60)):
        assert form.count(cell or "-none-") == rows * columns


def test_many_noted_tables_stay_within_fifty_blocks():
    noted = table(["A"], [["b"]]).model_copy(update={"note": "Footnote."})

    assert all(form.count("Footnote.") == 60 for form in shown(answer(tables=[noted] * 60)))


def test_records_are_listed_by_title_and_a_long_source_is_cut_at_its_end():
    trial = TRIAL.model_copy(update={"title": "A study of " + "velagliflozin " * 30 + "(VELA-HF)"})
    trials = table(["Trial", "Title", "Phase"], [["NCT99000001", "Velagliflozin", "3"]])

    for form in shown(answer(tables=[trials], citations=[trial])):
        assert "NCT99000001 Velagliflozin\nPhase: 3" in form
        assert re.search(r"Source: NCT99000001 A study of( velagliflozin)+ ?…\n", form)


@pytest.mark.parametrize("seed", range(20))
def test_markup_in_any_field_stays_text_and_within_limits(seed):
    rng = random.Random(seed)

    def noise(*sizes):
        return "".join(rng.choices(MARKUP, k=rng.choice(sizes)))

    step = Step(
        tool=noise(0, 9),
        arguments={"code": noise(0, 900)},
        ok=False,
        purpose=noise(0, 200),
        result=noise(0, 200),
    )
    reply = answer(
        noise(0, 40, 1500),
        question=noise(0, 400),
        notices=[noise(0, 5)],
        citations=[TRIAL.model_copy(update={"title": noise(0, 90)})],
        tables=[table([noise(0, 2)], [[noise(0, 3)]] * rng.choice([0, 3, 99, 120]), noise(0, 2))],
        steps=[step] * rng.choice([1, 6, 150]),
    )

    assert all("not medical advice" in form for form in shown(reply, private=seed % 2 == 0))
    view = trace_view(reply)
    check_modal(view)
    assert not live_parts(view)
