"""Searching by class, brand and design, and counting by ingredient."""

import csv
import io
import json
import time

import pytest

from clinagent.records.names import classes, drugs
from clinagent.sources import imports
from clinagent.sources.query import TrialQuery
from clinagent.tools import drug_terms
from clinagent.watch import Watches, subjects_of
from tests.fakes.model import calls
from tests.fakes.records import arm, intervention, study

BACKGROUND = intervention("Yoga", "BEHAVIORAL", description="Beside an SGLT2 inhibitor")
GIVEN = {
    1: ["Dapagliflozin 10 MG [Farxiga]", "Placebo for dapagliflozin"],
    2: ["dapagliflozin propanediol + ZT-01", "Usual care"],
    3: ["BI 10773"],
    4: ["SGLT-2 inhibitor"],
    5: [BACKGROUND],
    6: ["Sacubitril and valsartan"],
    7: ["Valsartan"],
    8: ["Fasudil", intervention("Everolimus stent", "DEVICE")],
}
DESIGNED = [
    study("NCT99000711", masking="QUADRUPLE", arms=["Placebo"]),
    study("NCT99000712", masking="SINGLE", interventions=["Velatrexin", "Matching placebo"]),
    study(
        "NCT99000713",
        allocation="NON_RANDOMIZED",
        masking="NONE",
        summary="Randomized",
        arms=[arm("Placebo Comparator", "EXPERIMENTAL", "Follows a double-blind trial")],
    ),
]


def given(number, names):
    return study(f"NCT9900070{number}", title="A Study", conditions=["Gout"], interventions=names)


@pytest.fixture(autouse=True)
def trials(registry):
    registry.clear()
    registry.add(*(given(number, names) for number, names in GIVEN.items()), *DESIGNED)


def numbers(result):
    return sorted(int(nct_id[-2:]) for nct_id in result.retrieved)


def test_the_service_and_local_records_find_the_same(tools, open_tools, tmp_path, monkeypatch):
    held = [*(given(number, names) for number, names in GIVEN.items()), *DESIGNED]
    (tmp_path / "trials.json").write_text(json.dumps(held))
    monkeypatch.setenv("CLINAGENT_OFFLINE", "1")
    monkeypatch.setenv("CLINAGENT_DATA_DIR", str(tmp_path / "offline"))
    local = open_tools()
    imports.load([tmp_path / "trials.json"], local.sources)
    for filters, expected in [
        ({"intervention": "gliflozins"}, [1, 2, 3, 4]),
        ({"intervention": "SGLT2i", "listed_only": True}, [1, 2, 3, 4]),
        ({"intervention": "Forxiga"}, [1, 2]),
        ({"intervention": "LCZ696"}, [6]),
        ({"intervention": "ARBs", "and_interventions": ["ARNI"]}, [6]),
        ({"designs": "randomised", "intervention": "velatrexin"}, [11, 12]),
        ({"designs": "blinded", "intervention": "velatrexin"}, [11, 12]),
        ({"design": "double-blind", "intervention": "velatrexin"}, [11]),
        ({"designs": ["placebo-controlled"]}, [1, 11, 12]),
    ]:
        for source in (tools, local):
            result = source.trials(**filters)
            assert numbers(result) == expected, filters
            assert "indirect" not in result.text


def test_without_a_model_a_class_is_counted_and_its_members_are_listed(agent):
    answer = agent.ask("SGLT2 inhibitor trials by sponsor", conversation="c")
    assert answer.search.total == 4
    assert "model-written list: dapagliflozin, empagliflozin," in answer.notices[0]
    assert agent.ask("by phase", conversation="c").notices == answer.notices
    assert agent.export(answer, "csv").note.startswith("4 trials")


def test_a_class_with_no_list_says_that_only_its_words_were_searched(agent):
    (notice,) = agent.ask("ROCK inhibitor trials").notices
    assert "only those words were searched" in notice


def test_the_answer_says_which_members_the_model_named(model, agent):
    rock = {"intervention": "ROCK inhibitors"}
    model.script(
        calls(("search_trials", rock)),
        calls(("search_trials", rock | {"class_members": ["fasudil", "belumosudil"]})),
        "There is one [NCT99000708].",
    )
    (notice,) = agent.ask("Any trials of ROCK inhibitors?").notices
    assert "the model named these" in notice and "fasudil, belumosudil" in notice


def test_the_widest_classes_fit_in_a_url_and_too_many_are_refused(tools):
    widest = sorted(classes.listed(), key=lambda each: len(each.words) + len(each.members))[-5:]
    for each in widest:
        query = drug_terms.expanded(TrialQuery(intervention=each.name, listed_only=True))
        assert not drug_terms.is_too_long(query), each.name
    every = [each.name for each in widest]
    assert "each class in turn" in tools.trials(or_interventions=every).text


def test_a_watch_asks_what_it_asked_when_it_was_made(agent, registry):
    watches = Watches(agent.databases, agent.sources)
    watches.add(TrialQuery(intervention="SGLT2 inhibitor"), None, "made before classes")
    watches.add(subjects_of(agent.ask("SGLT2 inhibitor trials")), None, "made since")
    registry.add(given(9, ["Ertugliflozin"]))
    watches.check(time.time())
    assert [watch.destination for watch in watches.every() if watch.news] == ["made since"]


def test_interventions_are_counted_by_ingredient_with_controls_apart(tools):
    (table,) = tools.broken_down("intervention", condition="gout").tables
    assert {name: count for name, count, _ in table.rows} == {
        "Dapagliflozin": 2,
        "Valsartan": 2,
        "Empagliflozin": 1,
        "Everolimus stent": 1,
        "Fasudil": 1,
        "Sacubitril": 1,
        "SGLT2 inhibitors (drug not named)": 1,
        "Yoga": 1,
        "ZT-01": 1,
    }
    assert "placebo or sham, in 1 trial; standard care or no treatment, in 1 trial" in table.note


def test_code_can_count_by_ingredient(model, agent):
    code = "trials.explode('ingredients').ingredients.value_counts().head(1)"
    model.script(
        calls(("search_trials", {"intervention": "SGLT2i"}), ("analyze_trials", {"code": code})),
        "[table: computed-2]",
    )
    assert agent.ask("Which gliflozin is tried most?").tables[0].rows == [["Dapagliflozin", 2]]


def test_the_csv_keeps_the_registered_name_beside_the_ingredient(agent):
    data = agent.export(agent.ask("NCT99000701"), "csv").data
    (row,) = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    assert row["Interventions"] == " | ".join(GIVEN[1])
    assert (row["Interventions by ingredient"], row["Controls"]) == ("Dapagliflozin", drugs.PLACEBO)


def test_a_question_that_names_no_drug_does_not_load_the_table(agent, monkeypatch):
    monkeypatch.setattr(drugs, "_table", lambda: pytest.fail("The table was loaded."))
    drugs._ingredients.cache_clear()
    for question in ("gout trials by sponsor", "completed heart failure trials", "NCT99000701"):
        assert agent.ask(question).status == "answered"
