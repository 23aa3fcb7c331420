"""What a sentence says of a trial's set-up and standing, against its record."""

import random
from datetime import date, timedelta

import pytest

from clinagent.check.rules.claim import Clause
from clinagent.check.rules.protocol import judge
from clinagent.records.study import parse_trial
from tests.fakes.records import arm, intervention, site, study

PLANNED = [{"measure": "Change in walking distance", "timeFrame": "Baseline and Week 24"}]
RECORD = {
    "acronym": "HARBOR",
    "sponsor": "Northwind Pharma A/S",
    "collaborators": ["Lakeside University Hospital", "Institute of Heart, Lung, and Sleep"],
    "enrollment": 4200,
    "min_age": "40 Years",
    "max_age": "85 Years",
    "interventions": [
        intervention("Velatrexin", other_names=["NW-101"], description="10 mg once daily"),
        intervention("Dormacil", description="25 mg twice daily for 12 weeks"),
        "Placebo",
    ],
    "arms": [arm("Velatrexin"), arm("Dormacil", "ACTIVE_COMPARATOR"), arm("Placebo")],
    "inclusion": ["Left ventricular ejection fraction ≥ 45%", "BMI between 27 and 40 kg/m2"],
    "exclusion": ["eGFR < 30 mL/min/1.73 m2", "Myocardial infarction within the last 3 months"],
    "sites": [
        site("Boston", status="RECRUITING"),
        site("Denver", status="NOT_YET_RECRUITING"),
        site("Lyon", "France", status="RECRUITING"),
    ],
    "patch": {
        "protocolSection.outcomesModule.primaryOutcomes": PLANNED,
        "protocolSection.designModule.designInfo.interventionModel": "PARALLEL",
    },
}


def trial(**changes):
    return parse_trial(study("NCT99000001", **RECORD | changes))


def verdict(text, record):
    """As the checker would give it, were this the only judge."""
    clause = Clause(text)
    judgements = judge(clause, record)
    verdicts = {judgement.verdict for judgement in judgements}
    if "unsupported" in verdicts:
        return "unsupported"
    judged = {judgement.start for judgement in judgements}
    is_whole = all(claim.start in judged for claim in [*clause.figures, *clause.dates])
    return "supported" if verdicts == {"supported"} and is_whole else "unchecked"


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


STATUSES = {
    "RECRUITING": """
        HARBOR is still enrolling.
        Enrolment in HARBOR remains open.
        Phase 3, recruiting, n=4,200
        It is currently accepting new participants.
        The trial is open and looking for volunteers.
        This recruiting phase 3 trial tests velatrexin.
        HARBOR, Status: Recruiting""",
    "NOT_YET_RECRUITING": """
        HARBOR has not opened.
        It hasn't started recruiting yet.
        The study is not yet open to patients.
        Recruitment has yet to begin.
        HARBOR isn't recruiting yet.
        Status: NOT_YET_RECRUITING""",
    "ACTIVE_NOT_RECRUITING": """
        It is ongoing but closed to enrolment.
        HARBOR is active, not recruiting.
        Recruitment has finished, but the trial is still running.
        It remains active, although it is no longer taking new patients.
        Status: ACTIVE_NOT_RECRUITING""",
    "COMPLETED": """
        HARBOR has been completed.
        The trial ran to completion.
        This completed phase 3 study tested velatrexin.
        The trial in 4,200 patients is complete.
        The registry marks it "Completed".
        HARBOR (phase 3, completed) tested velatrexin.""",
    "TERMINATED": """
        HARBOR was stopped early.
        The sponsor terminated the study.
        It was halted ahead of schedule.
        The trial ended prematurely.
        Northwind terminated HARBOR.""",
    "WITHDRAWN": """
        The study was withdrawn.
        HARBOR has been withdrawn by its sponsor.""",
    "SUSPENDED": """
        The trial is on hold.
        Recruitment has been paused.""",
}


@pytest.mark.parametrize(
    ("status", "text"), [(status, text) for status in STATUSES for text in lines(STATUSES[status])]
)
def test_a_status_fits_its_own_code_and_not_a_contrary_one(status, text):
    contrary = "RECRUITING" if status in ("COMPLETED", "ACTIVE_NOT_RECRUITING") else "COMPLETED"
    assert verdict(text, trial(status=status)) == "supported"
    assert verdict(text, trial(status=contrary)) == "unsupported"


# In each line, the first of the two choices is true and the second is false.
PAIRS = """
    HARBOR is a {Phase III|Phase II} trial.
    It is {not |}a phase 2 study.
    It was {double-blind|open-label}.
    The trial was {randomised|not randomised}.
    It used a {parallel-group|crossover} design.
    Patients {were in parallel groups|crossed over between the drugs}.
    It is a {placebo-controlled|single-arm} study.
    It was {interventional, not observational|observational}.
    {Neither patients nor doctors knew|Patients and doctors knew} who got which drug.
    It was a {multicentre|single-centre} trial.
    This {three|two}-arm trial tested velatrexin.
    Patients were split into {three|four} groups.
    It is {Northwind's|Lakeside University Hospital's} trial.
    This {Northwind|Pfizer}-sponsored study tested velatrexin.
    {Northwind|Lakeside} sponsored it.
    It was run by {Northwind Pharma|the Institute of Heart, Lung, and Sleep}.
    The sponsor of HARBOR is {Northwind|LUH}.
    {Lakeside University Hospital|Northwind} is only a collaborator.
    Sponsored by {Northwind|Southgale Biologics}, HARBOR tested velatrexin.
    It is sponsored by {Northwind, not Pfizer|Pfizer, not Northwind}.
    It is {not |}sponsored by Pfizer.
    It is an {industry-sponsored|investigator-initiated} trial.
    HARBOR, Sponsor: {Northwind Pharma|Novartis}
    {No results have|Results have} been posted.
    Its results {aren't|are} on the registry.
    The sponsor has {yet to post|posted} results.
    The record {does not have|has} results.
    It has {no |}posted results.
    HARBOR has {not |}reported results on ClinicalTrials.gov.
    You {cannot|can} find its results on the registry.
    People had to be 40 or older with a BMI of {27|30} or more.
    It began on {15|16} January 2020.
    It started in {January 2020|December 2019}.
    Its primary completion was in {March|June} 2023.
    It was completed in {June|March} 2023.
    The study wrapped up in {mid-2023|late 2023}.
    It ran from January 2020 to {June 2023|June 2024}.
    It was conducted between {2020|2019} and 2023.
    It was first posted in {December 2019|January 2020}.
    It was registered in {2019|2021}.
    The record was last updated in {May 2024|May 2023}.
    The first patient was enrolled in {January|April} 2020.
    It started {before|after} 2021.
    HARBOR, Start: {2020-01|2021-01}
    The trial lasted about {41|30} months.
    It ran for {just over three|nearly five} years.
    Completion came {three|six} months after primary completion.
    It enrolled {4,200|2,400} patients.
    {4,200|4,020} people took part.
    It is a {4,200|1,400}-patient trial.
    It randomised {4,200|3,200} adults to velatrexin, dormacil or placebo.
    It tested velatrexin in {about 4,000|about 5,000} people with heart failure.
    Enrollment: {4,200|420}
    Final enrolment reached {4200|4800}.
    The trial had {4,200|2,200} participants.
    HARBOR (N = {4200|4100}) tested velatrexin.
    It was open to adults aged 40 to {85|80}.
    Nobody younger than {40|50} could join.
    Participants had to be {at least|no older than} 40.
    People over {85|75} were excluded.
    The upper age limit was {85|40} years.
    Ages: {40|18}–85 years
    It enrolled {both men and women|only women}.
    It {did not accept|accepted} healthy volunteers.
    Children were {not |}eligible.
    Velatrexin was given at {10|25} mg.
    Patients took {25|10} mg of dormacil.
    The velatrexin dose was 10 mg {once daily|once weekly}.
    It compared velatrexin {10|25} mg with dormacil {25|10} mg.
    Dormacil was taken for {12|16} weeks.
    It lists {three|five} sites in two countries.
    It has {two|three} sites in the US.
    It ran in {2|12} countries.
    It has a site in {France|Japan}.
    The primary outcome is the change in walking distance at {24|12} weeks.
    Walking distance was assessed at week {24|52}.
    Patients needed an ejection fraction of at least {45|40}%.
    It required an LVEF of 45% or {more|less}.
    Patients with an eGFR below 30 were {excluded|eligible}.
    Entry required an eGFR of at least {30|45}.
    A heart attack in the previous {3|6} months ruled people out.
    Eligible patients had a BMI of 27 to {40|45}.
    It enrolled patients with a BMI between {27|30} and 40 kg/m2.
"""


def choose(pair, side):
    pieces = pair.replace("}", "{").split("{")
    return "".join(piece.split("|")[side] if "|" in piece else piece for piece in pieces)


@pytest.mark.parametrize("pair", lines(PAIRS))
def test_a_true_claim_is_supported_and_its_false_twin_is_not(pair):
    assert verdict(choose(pair, 0), trial()) == "supported"
    assert verdict(choose(pair, 1), trial()) == "unsupported"


@pytest.mark.parametrize(
    "text",
    lines("""
        Most patients completed the study.
        In all, 3,900 patients completed.
        Treatment was stopped early in 12 patients.
        Twelve patients were withdrawn.
        The trial is expected to be completed soon.
        An earlier phase 2 trial led to this one.
        It has an open-label extension.
        The mean age was 62 years.
        In patients over 75, the hazard ratio was 0.80.
        It assigned 1,400 patients to placebo.
        Nausea occurred in 4,200 patients.
        Overall, 310 patients died.
        The analysis of walking distance included 3,800 patients.
        Median survival was 24 weeks.
        The paper was published in 2023.
        It is a Crohn's disease trial.
        The trial is led by Dr Amara Okafor.
        Mean ejection fraction was 45%.
        Complete response was rare.
    """),
)
def test_words_about_something_else_are_left_alone(text):
    assert judge(Clause(text), trial(status="RECRUITING")) == []


def test_a_site_goes_by_its_own_status():
    record = trial(status="RECRUITING")
    assert verdict("It is recruiting in Boston.", record) == "supported"
    assert verdict("The Denver site is recruiting.", record) == "unsupported"
    assert verdict("The Denver site has not opened yet.", record) == "supported"


def test_a_target_is_not_a_count_of_those_enrolled():
    record = trial(status="RECRUITING")
    assert verdict("It aims to enrol 4,200 patients.", record) == "supported"
    assert verdict("It has enrolled 4,200 patients.", record) == "unsupported"


def test_a_threshold_given_in_two_units_holds_in_either():
    record = trial(exclusion=["HbA1c greater than or equal to 48 mmol/mol (6.5 %) at screening"])
    assert verdict("It excluded people with an HbA1c of 6.5% or higher.", record) == "supported"
    assert verdict("It excluded people with an HbA1c of 7.5% or higher.", record) == "unsupported"


def test_a_day_cannot_be_checked_against_a_month():
    assert verdict("It began on 3 May 2020.", trial(start="2020-05")) == "unchecked"


@pytest.mark.parametrize("masking", ["DOUBLE", "TRIPLE", "QUADRUPLE"])
def test_any_masking_from_double_up_is_double_blind(masking):
    assert verdict("It was double-blind.", trial(masking=masking)) == "supported"


def test_a_reason_for_stopping_must_be_the_one_given():
    record = trial(status="TERMINATED", why_stopped="Slow accrual; not related to any safety issue")
    assert verdict("It was stopped because of poor recruitment.", record) == "supported"
    assert verdict("It was stopped for safety reasons.", record) == "unsupported"


def test_a_figure_in_the_reason_for_stopping_is_supported():
    record = trial(status="TERMINATED", why_stopped="No patients were enrolled for 6 months")
    assert (
        verdict("It was terminated after no patients enrolled for 6 months.", record) == "supported"
    )


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("It enrolled 300 patients.", "4,200 (actual)"),
        ("It is sponsored by Pfizer.", "Northwind Pharma"),
        ("It started in 2018.", "2020-01-15"),
        ("Velatrexin was given at 25 mg.", "10 mg"),
        ("An eGFR below 45 was an exclusion.", "eGFR < 30"),
    ],
)
def test_a_refusal_gives_the_records_value(text, value):
    (judgement,) = judge(Clause(text), trial())
    assert judgement.verdict == "unsupported"
    assert value in judgement.reason


@pytest.mark.parametrize("seed", range(30))
def test_a_sentence_made_from_a_fact_passes_and_fails_with_a_neighbouring_value(seed):
    rng = random.Random(seed)
    start = date(2005, 1, 1) + timedelta(rng.randrange(5000))
    end = start + timedelta(rng.randrange(400, 2000))
    size, youngest, oldest = rng.randrange(100, 1900), rng.randrange(18, 50), rng.randrange(55, 95)
    dose, other_dose = rng.sample(range(1, 500), 2)
    floor, ceiling = sorted(rng.sample(range(15, 90), 2))
    lead, partner = rng.sample(["Northwind Pharma", "Quillon Labs", "Tarn University"], 2)
    record = trial(
        start=str(start),
        completion=str(end),
        enrollment=size,
        min_age=f"{youngest} Years",
        max_age=f"{oldest} Years",
        sponsor=lead,
        collaborators=[partner],
        interventions=[f"Velatrexin {dose} mg", f"Dormacil {other_dose} mg"],
        inclusion=[f"Ejection fraction ≥ {ceiling}%"],
        exclusion=[f"eGFR < {floor}"],
    )
    for template, true, false in [
        ("It started in {:%B %Y}.", start, end),
        ("It finished on {:%d %b %Y}.", end, start),
        ("It enrolled {:,} patients.", size, size + rng.randrange(1, 50)),
        ("The minimum age was {}.", youngest, oldest),
        ("It was led by {}.", lead, partner),
        ("Patients received velatrexin {} mg.", dose, other_dose),
        ("Patients with an eGFR under {} were excluded.", floor, ceiling),
    ]:
        assert verdict(template.format(true), record) == "supported", template
        assert verdict(template.format(false), record) == "unsupported", template


def test_joining_only_if_invited_is_a_status():
    text = "You can only join HARBOR if you are invited."
    assert verdict(text, trial(status="ENROLLING_BY_INVITATION")) == "supported"
    assert verdict(text, trial(status="COMPLETED")) == "unsupported"
