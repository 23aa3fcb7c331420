import json
import threading

import pytest

from bot.chat.layout import offers
from bot.chat.layout.answer import answer_parts
from bot.chat.layout.worksheet import criteria_groups
from clinagent import ClinAgent, Settings, Upload
from clinagent.screening.profile import PatientFact, Profile
from clinagent.screening.request import Form
from clinagent.styled.text import unstyled
from tests.fakes.model import error, hang
from tests.fakes.records import site, study
from tests.fakes.screening import NOTE, Screener

KIDNEY, GLIFLOZIN, FAR = "NCT99000101", "NCT99000102", "NCT99000103"
CHICAGO = site("Chicago", state="Illinois", status="RECRUITING", at=(41.85, -87.65))
BOSTON = site("Boston", state="Massachusetts", status="RECRUITING", at=(42.36, -71.06))
EGFR, BNP, SGLT2 = "eGFR of 25 to 60 mL/min", "NT-proBNP over 300 pg/mL", "Use of SGLT2 inhibitors"
TITLE = "A Study of Velatrexin in Heart Failure"
TAKES_ONE = {"verdict": "excluded", "facts": [4], "why": "Takes dapagliflozin"}


def open_trial(nct_id, **fields):
    return study(nct_id, **{"status": "RECRUITING", "sites": [CHICAGO], **fields})


@pytest.fixture(autouse=True)
def trials(registry):
    registry.clear()
    registry.add(
        open_trial(KIDNEY, inclusion=[EGFR, BNP], exclusion=["Stroke"]),
        open_trial(GLIFLOZIN, inclusion=["Heart failure"], exclusion=[SGLT2]),
        open_trial(FAR, inclusion=["Heart failure"], sites=[BOSTON]),
    )


@pytest.fixture
def screener(model):
    return Screener(model)


def verdicts(answer):
    return {each.trial: each.verdict for each in answer.screenings}


def criterion(answer, text):
    return next(c for each in answer.screenings for c in each.criteria if c.text.startswith(text))


def test_a_note_becomes_a_worksheet_with_candidates_first(screener, agent):
    screener.says = {
        SGLT2: TAKES_ONE,
        EGFR: {"verdict": "included", "facts": [3], "topic": "eGFR"},
        BNP: {"verdict": "unknown", "topic": "NT-proBNP"},
        "Stroke": {"verdict": "not excluded"},
    }
    answer = agent.screen(NOTE)
    assert list(verdicts(answer).items()) == [(KIDNEY, "candidate"), (GLIFLOZIN, "ruled out")]
    assert criterion(answer, SGLT2).evidence == ["She takes dapagliflozin."]
    assert criterion(answer, "Stroke").presumed and not criterion(answer, EGFR).presumed
    candidates, ruled_out = answer.tables
    assert candidates.rows == [
        [KIDNEY, TITLE, "eGFR; 1 presumed", "NT-proBNP", "Chicago General Hospital, Chicago"]
    ]
    assert ruled_out.rows == [[GLIFLOZIN, TITLE, f"Excludes “{SGLT2}”", "Takes dapagliflozin"]]
    assert "2 trials found, 2 read" in answer.text and "NT-proBNP (1 trial)" in answer.text
    assert "site decides" in answer.text and "eligible" not in answer.markdown
    assert len(candidates.in_full[1].rows) == 5
    assert answer.usage.model_calls == 3 and answer.model


def test_a_failure_that_rests_on_silence_lowers_a_trial_but_keeps_it(screener, agent):
    screener.says = {BNP: {"verdict": "not included", "topic": "NT-proBNP"}}
    answer = agent.screen(NOTE)
    assert list(verdicts(answer).items()) == [(GLIFLOZIN, "candidate"), (KIDNEY, "candidate")]
    row = dict(zip(answer.tables[0].columns, answer.tables[0].rows[1], strict=True))
    assert row["Presumed to fail, so confirm"] == "NT-proBNP"
    assert row["Unknown"] == f"{EGFR}; Stroke"


def test_a_missing_fact_is_counted_once_a_trial_however_it_is_put(screener, agent, registry):
    registry.add(open_trial(FAR, inclusion=["Symptoms"]))
    topics = {
        EGFR: "NYHA class, duration",
        BNP: "NYHA class",
        "Stroke": "creatinine clearance",
        "Heart failure": "NYHA, duration, BMI",
        SGLT2: "creatinine",
        "Symptoms": "BMI, NYHA class",
    }
    screener.says = {text: {"verdict": "unknown", "topic": each} for text, each in topics.items()}
    answer = agent.screen(NOTE)
    assert "NYHA class (3 trials), BMI (2 trials), creatinine" in answer.text
    assert [row[1] for row in answer.tables[0].in_full[-1].rows] == [3, 2, 1, 1]


def test_in_chat_each_trial_past_the_third_takes_one_line(screener, agent, registry):
    registry.add(*(open_trial(f"NCT9900011{n}", inclusion=["Able to walk"]) for n in range(7)))
    screener.says = {SGLT2: TAKES_ONE, BNP: {"verdict": "not included", "topic": "NT-proBNP"}}
    answer = agent.screen(NOTE)
    parts = answer_parts(answer, private=False)
    listed = [unstyled(part.spans) for part in parts if part.kind == "bullet"]
    assert [len(each.splitlines()) for each in listed] == [3] * 3 + [1] * 6
    assert listed[-2].endswith("Presumed to fail, so confirm: NT-proBNP") and SGLT2 in listed[-1]
    assert "Chicago General Hospital" in unstyled(criteria_groups(answer, 7)[0][0].spans)
    assert [*offers.exports(answer)] == ["xlsx"] and not offers.can_be_watched(answer)


def test_a_named_trial_that_is_closed_is_said_to_be(agent, registry):
    registry.add(study(FAR, status="COMPLETED"))
    assert f"Not recruiting: {FAR} (completed)." in agent.screen("72F", [FAR, KIDNEY]).notices


def test_code_makes_unknown_what_it_cannot_confirm(screener, agent):
    too_low = {"value": 38, "op": ">=", "threshold": 25, "holds": False}
    screener.says = {
        EGFR: {"verdict": "not included", "facts": [3], "compare": [too_low]},
        "Stroke": {"verdict": "excluded", "facts": [40]},
        SGLT2: {"verdict": "not excluded"},
        "Heart failure": {"verdict": "included", "facts": [2], "why": "She is eligible"},
        BNP: {"verdict": "unknown", "topic": "NT-proBNP of 777"},
    }
    answer = agent.screen(NOTE)
    assert {criterion(answer, text).verdict for text in (EGFR, "Stroke", SGLT2)} == {"unknown"}
    assert set(verdicts(answer).values()) == {"candidate"}
    assert "eligible" not in answer.model_dump_json() and "of 777" not in answer.model_dump_json()


def test_an_unmet_alternative_rules_nothing_out(screener, agent, registry):
    items = ["One of the following:", "Diabetes", EGFR, "Able to walk"]
    registry.add(open_trial(KIDNEY, inclusion=items))
    within = {"value": 38, "op": "<=", "threshold": 60, "holds": True}
    screener.says = {
        items[0]: {"verdict": "included", "facts": [3], "compare": [within]},
        "Diabetes": {"verdict": "not included", "facts": [2], "under": 1},
        EGFR: {"verdict": "included", "facts": [3], "under": 1},
    }
    [screening] = agent.screen(NOTE, [KIDNEY]).screenings
    assert (screening.verdict, screening.criteria[0].verdict) == ("candidate", "passes")
    assert [c.text for c in screening.criteria] == [" • ".join(items[:3]), "Able to walk"]


@pytest.mark.parametrize("reply", [error(400), "No.", '{"c": 1, "verdict": "included"}'])
def test_a_trial_whose_call_fails_is_listed_as_not_read(screener, agent, reply):
    screener.instead[KIDNEY] = reply
    answer = agent.screen(NOTE)
    assert verdicts(answer) == {GLIFLOZIN: "candidate", KIDNEY: "not read"}
    assert len(answer.screenings[1].criteria) == 3
    assert any(notice.startswith(f"{KIDNEY} was not read") for notice in answer.notices)


def test_stop_ends_calls_that_hang_side_by_side(screener, agent):
    screener.instead = {KIDNEY: hang(), GLIFLOZIN: hang()}
    news, threads = [], set()

    def cancelled():
        threads.add(threading.current_thread())
        return len(screener.judged) == 2

    answer = agent.screen(NOTE, on_step=news.append, cancelled=cancelled)
    assert answer.status == "failed" and "Stopped" in answer.text and answer.patient_data
    assert news[-1].step.result == "0 of 2" and len(threads) == 1


def test_trials_past_the_limit_are_counted_and_named(screener, agent):
    answer = agent.screen(NOTE, limit=1)
    [unread] = {KIDNEY, GLIFLOZIN} - set(verdicts(answer))
    assert "2 trials found, 1 read" in answer.text and f"not read: {unread}" in answer.text


def test_a_conversation_screens_and_a_follow_up_adds_a_fact(screener, agent, registry, caplog):
    caplog.set_level("INFO")
    screener.call = {"screen": True, "intervention": "dapagliflozin", "purpose": "eGFR 38"}
    first = agent.ask(NOTE, asker="ada")
    assert verdicts(first)[KIDNEY] == "candidate" and first.usage.model_calls == 4
    screener.reading = {"same_patient": True, "conditions": []}
    low = {"value": 90, "op": ">", "threshold": 300, "holds": False}
    screener.says = {BNP: {"verdict": "not included", "facts": [6], "compare": [low]}}
    second = agent.ask("Her NT-proBNP is 90", first.conversation, asker="ada")
    assert f"a criterion in 1 trial; [{KIDNEY}] is now ruled out" in second.text
    assert "eGFR 38" in screener.judged[-1]
    elsewhere = [first.steps, second.steps, first.search, registry.requests, caplog.text]
    assert not [fact for fact in ("dapagliflozin", "eGFR", "proBNP") if fact in str(elsewhere)]
    stranger = agent.ask("Her NT-proBNP is 900", first.conversation, asker="bo")
    assert stranger.status == "declined" and not stranger.screenings


def test_an_attached_list_is_what_is_screened(screener, agent):
    answer = agent.ask(NOTE, files=[Upload("list.txt", f"{FAR}\n{KIDNEY}".encode())])
    assert verdicts(answer) == {KIDNEY: "candidate", FAR: "ruled out"}


def test_another_patient_in_the_thread_inherits_nothing(screener, agent):
    first = agent.screen(NOTE)
    screener.reading = {"age": 50, "sex": "male", "conditions": ["heart failure"]}
    second = agent.ask(f"Now a man of 50, for {FAR}", first.conversation)
    assert list(verdicts(second)) == [FAR] and "dapagliflozin" not in screener.judged[-1]


def test_a_file_reaches_the_model_only_by_the_setting(screener, model):
    facts = [PatientFact(text="Takes dapagliflozin")]
    known = {"conditions": ["Chronic congestive heart failure"], "medicines": ["dapagliflozin"]}
    record = Profile(age=72, facts=facts, from_file=True, **known)
    with ClinAgent() as agent:
        answer = agent.screen(record, near="Chicago")
    assert set(verdicts(answer).values()) == {"not read"} and not model.requests
    assert answer.patient_data == "file" and "CLINAGENT_SHARE_RECORDS" in answer.notices[-1]
    with ClinAgent(Settings.load(share_records=True)) as agent:
        assert set(verdicts(agent.screen(record, near="Chicago")).values()) == {"candidate"}


def test_with_no_model_code_applies_age_sex_and_place_and_flags_a_class(agent, registry):
    registry.add(
        open_trial("NCT99000104", sex="MALE"), open_trial("NCT99000105", max_age="71 Years")
    )
    registry.add(open_trial("NCT99000106", max_age="72 Years"))
    named = [GLIFLOZIN, FAR, "NCT99000104", "NCT99000105", "NCT99000106"]
    answer = agent.screen("72F near Chicago, eGFR is 38", named, form=Form(medicines=["Farxiga"]))
    assert [i for i, verdict in verdicts(answer).items() if verdict == "ruled out"] == named[1:4]
    flagged = criterion(answer, SGLT2)
    assert (flagged.verdict, flagged.evidence) == ("unknown", ["Takes Farxiga"])
    assert "miles away" in answer.markdown and answer.model is None


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({}, "no condition to search for"),
        ({"trials": [KIDNEY], "near": "Nowhereville"}, "don't know a city"),
        ({"trials": ["NCT99999999"]}, "not in the registry"),
        ({"trials": [KIDNEY], "limit": 0}, "from 1 to 50"),
        ({"form": Form(conditions=["gout"])}, "No open trial matches"),
    ],
)
def test_what_cannot_be_screened_is_declined_with_the_cause(agent, arguments, said):
    answer = agent.screen("72F with heart failure", **arguments)
    assert answer.status == "declined" and said in answer.text


def test_with_no_model_a_description_is_screened_against_the_trials_that_it_names(agent):
    answer = agent.ask(f"72F on dapagliflozin, near Chicago. Could she join {KIDNEY} or {FAR}?")
    assert verdicts(answer) == {KIDNEY: "not read", FAR: "ruled out"}
    for other in (
        "Should my 72F patient stop dapagliflozin for",
        "side effects for a 72F, CKD, in",
    ):
        assert not agent.ask(f"{other} {KIDNEY}?").screenings


def test_a_description_is_screened_by_code_while_the_model_is_down(agent, model):
    model.respond = error(401)
    answer = agent.ask(f"72F, eGFR 38, near Chicago. {KIDNEY} {FAR}")
    assert verdicts(answer) == {KIDNEY: "not read", FAR: "ruled out"}
    assert "openai:scripted" in " ".join(answer.notices)


def test_a_failed_search_is_not_no_trials(agent, registry):
    registry.fail("500", 100)
    answer = agent.screen("72F", form=Form(conditions=["heart failure"]))
    assert answer.status == "failed" and "ClinicalTrials.gov" in answer.text


def test_the_command_takes_fields_and_a_missing_file_is_declined(clinagent):
    ran = clinagent("screen", "--condition", "heart failure", "--near", "Boston", "--json")
    assert [each["trial"] for each in json.loads(ran.out)["screenings"]] == [FAR]
    assert "could not be opened" in clinagent("screen", "--file", "absent.json").out
