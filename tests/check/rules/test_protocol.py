"""What a sentence says of a trial's set-up and standing, against its record."""

import random
from datetime import date, timedelta

import pytest

from clinagent.records.study import parse_trial
from tests.check.rules.judging import choose, finding, lines
from tests.fakes.records import arm, intervention, site, study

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
    "sites": [
        site("Boston", status="RECRUITING"),
        site("Denver", status="NOT_YET_RECRUITING"),
        site("Lyon", "France", status="RECRUITING"),
    ],
    "patch": {
        "protocolSection.designModule.designInfo.interventionModel": "PARALLEL",
    },
}


def trial(**changes):
    return parse_trial(study("NCT99000001", **RECORD | changes))


def verdict(text, record):
    return finding(text, record).verdict


STATUSES = {
    "RECRUITING": """
        HARBOR is still enrolling.
        Enrolment in HARBOR remains open.
        Phase 3, recruiting, n=4,200
        It is currently accepting new participants.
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
        Status: ACTIVE_NOT_RECRUITING""",
    "COMPLETED": """
        HARBOR has been completed.
        The trial ran to completion.
        This completed phase 3 study tested velatrexin.
        The trial in 4,200 patients is complete.
        HARBOR (phase 3, completed) tested velatrexin.""",
    "TERMINATED": """
        HARBOR was stopped early.
        The trial ended prematurely.
        Northwind terminated HARBOR.""",
    "WITHDRAWN": """
        The study was withdrawn.""",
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
    It is a {placebo-controlled|single-arm} study.
    It was {interventional, not observational|observational}.
    It was a {multicentre|single-centre} trial.
    It is {Northwind's|Lakeside University Hospital's} trial.
    This {Northwind|Pfizer}-sponsored study tested velatrexin.
    {Northwind|Lakeside} sponsored it.
    It was run by {Northwind Pharma|the Institute of Heart, Lung, and Sleep}.
    The sponsor of HARBOR is {Northwind|LUH}.
    {Lakeside University Hospital|Northwind} is only a collaborator.
    Sponsored by {Northwind|Southgale Biologics}, HARBOR tested velatrexin.
    It is {not |}sponsored by Pfizer.
    HARBOR, Sponsor: {Northwind Pharma|Novartis}
    {No results have|Results have} been posted.
    Its results {aren't|are} on the registry.
    The record {does not have|has} results.
    It has {no |}posted results.
    HARBOR has {not |}reported results on ClinicalTrials.gov.
    It began on {15|16} January 2020.
    It started in {January 2020|December 2019}.
    Its primary completion was in {March|June} 2023.
    It was completed in {June|March} 2023.
    The study wrapped up in {mid-2023|late 2023}.
    It ran from January 2020 to {June 2023|June 2024}.
    It was conducted between {2020|2019} and 2023.
    It was first posted in {December 2019|January 2020}.
    The record was last updated in {May 2024|May 2023}.
    HARBOR, Start: {2020-01|2021-01}
    It enrolled {4,200|2,400} patients.
    {4,200|4,020} people took part.
    It is a {4,200|1,400}-patient trial.
    It randomised {4,200|3,200} adults to velatrexin, dormacil or placebo.
    It tested velatrexin in {about 4,000|about 5,000} people with heart failure.
    Enrollment: {4,200|420}
    The trial had {4,200|2,200} participants.
    HARBOR (N = {4200|4100}) tested velatrexin.
    It was open to adults aged 40 to {85|80}.
    Participants had to be {at least|no older than} 40.
    People over {85|75} were excluded.
    Ages: {40|18}–85 years
"""


@pytest.mark.parametrize("pair", lines(PAIRS))
def test_a_true_claim_is_supported_and_its_false_twin_is_not(pair):
    assert verdict(choose(pair, 0), trial()) == "supported"
    assert verdict(choose(pair, 1), trial()) == "unsupported"


@pytest.mark.parametrize(
    "text",
    lines("""
        Most patients completed the study.
        Patients needed an ejection fraction of at least 40%.
        Velatrexin was given at 25 mg.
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
    assert verdict(text, trial()) == "unchecked"


@pytest.mark.parametrize("text", ["It is recruiting in Denver.", "The Boston site has not opened."])
def test_the_trials_status_says_nothing_of_one_site(text):
    assert verdict(text, trial(status="RECRUITING")) == "unchecked"


def test_a_target_is_not_a_count_of_those_enrolled():
    record = trial(status="RECRUITING")
    assert verdict("It aims to enrol 4,200 patients.", record) == "supported"
    assert verdict("It has enrolled 4,200 patients.", record) == "unchecked"


def test_a_day_cannot_be_checked_against_a_month():
    assert verdict("It began on 3 May 2020.", trial(start="2020-05")) == "unchecked"


@pytest.mark.parametrize("masking", ["DOUBLE", "TRIPLE", "QUADRUPLE"])
def test_any_masking_from_double_up_is_double_blind(masking):
    assert verdict("It was double-blind.", trial(masking=masking)) == "supported"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("It enrolled 300 patients.", "4,200 (actual)"),
        ("It is sponsored by Pfizer.", "Northwind Pharma"),
        ("It started in 2018.", "2020-01-15"),
    ],
)
def test_a_refusal_gives_the_records_value(text, value):
    judgement = finding(text, trial())
    assert judgement.verdict == "unsupported"
    assert value in judgement.reason


@pytest.mark.parametrize("seed", range(30))
def test_a_sentence_made_from_a_fact_passes_and_fails_with_a_neighbouring_value(seed):
    rng = random.Random(seed)
    start = date(2005, 1, 1) + timedelta(rng.randrange(5000))
    end = start + timedelta(rng.randrange(400, 2000))
    size, youngest, oldest = rng.randrange(100, 1900), rng.randrange(18, 50), rng.randrange(55, 95)
    lead, partner = rng.sample(["Northwind Pharma", "Quillon Labs", "Tarn University"], 2)
    record = trial(
        start=str(start),
        completion=str(end),
        enrollment=size,
        min_age=f"{youngest} Years",
        max_age=f"{oldest} Years",
        sponsor=lead,
        collaborators=[partner],
    )
    for template, true, false in [
        ("It started in {:%B %Y}.", start, end),
        ("It finished on {:%d %b %Y}.", end, start),
        ("It enrolled {:,} patients.", size, size + rng.randrange(1, 50)),
        ("The minimum age was {}.", youngest, oldest),
        ("It was led by {}.", lead, partner),
    ]:
        assert verdict(template.format(true), record) == "supported", template
        assert verdict(template.format(false), record) == "unsupported", template
