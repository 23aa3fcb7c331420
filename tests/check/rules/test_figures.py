"""Reading the figures and dates in a sentence."""

from datetime import date

import pytest

from clinagent.check.rules.claim import Clause


def read(text):
    return [(figure.value, figure.role) for figure in Clause(text).figures]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("HR0.65", [(0.65, "ratio")]),
        ("a hazard ratio of 0.65x", [(0.65, "ratio")]),
        ("HR 0,65", [(0.65, "ratio")]),
        ("odds ratio 0·65", [(0.65, "ratio")]),
        ("p=3e-5", [(pytest.approx(0.00003), "p")]),
        ("P < .001", [(0.001, "p")]),
        (
            "−2.9 (95% CI −3.5 to −2.1)",
            [(-2.9, "value"), (95, "level"), (-3.5, "lower"), (-2.1, "upper")],
        ),
        ("RR 0.79 (0.69–0.90)", [(0.79, "ratio"), (0.69, "lower"), (0.9, "upper")]),
        ("504 of 2,833", [(504, "value"), (2833, "denominator")]),
        ("over weeks 1–3", [(1, "time point"), (3, "time point")]),
        ("at 12 weeks 40 had left", [(12, "time point"), (40, "value")]),
        ("prolonged by 3 months", [(3, "value")]),
        ("aged 18 to 75 years", [(18, "age"), (75, "age")]),
        ("two hundred and six patients", [(206, "value")]),
        ("1.2 million people", [(1_200_000, "value")]),
        ("phase 3, 300 patients", [(300, "value")]),
        ("in the placebo group 12 died", [(12, "value")]),
        ("9 are phase 3 and 4 are phase 2", [(9, "value"), (4, "value")]),
        ("the first 100 patients", [(100, "value")]),
        ("type 2 and 45% of the rest", [(45, "value")]),
    ],
)
def test_a_figure_is_read_with_the_part_that_it_plays(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text",
    ["SGLT2", "COVID-19", "type 2 diabetes", "grade 3 or 4", "phase 2/3", "VELA 6 was", "HbA1c",
     "6-minute walk", "RECIST 1.1", "one of them", "a two-sided test"],
)  # fmt: skip
def test_a_number_in_a_name_is_not_a_figure(text):
    assert read(text) == []


def test_a_pair_shares_its_unit():
    assert [figure.unit for figure in Clause("4.8 vs 1.5 months").figures] == ["month", "month"]


@pytest.mark.parametrize(
    ("text", "fair", "unfair"),
    [
        ("0.79", 0.794, 0.796),
        ("about three-quarters of them", 74.1, 60),
        ("one in three patients", 33.1, 25),
        ("about 6,000", 5988, 5600),
        ("nearly 3,900", 3872, 3950),
        ("more than 17,500", 17604, 17400),
        ("p < 0.001", 0.00001, 0.002),
    ],
)
def test_a_figure_allows_what_its_precision_and_hedge_allow(text, fair, unfair):
    (figure,) = Clause(text).figures
    assert figure.equals(fair)
    assert not figure.equals(unfair)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("Aug. 9, 2024", date(2024, 8, 9), date(2024, 8, 9)),
        ("9th of August 2024", date(2024, 8, 9), date(2024, 8, 9)),
        ("2024-02", date(2024, 2, 1), date(2024, 2, 29)),
        ("Q4 2027", date(2027, 10, 1), date(2027, 12, 31)),
        ("in 2020", date(2020, 1, 1), date(2020, 12, 31)),
    ],
)
def test_a_date_covers_the_days_that_it_names(text, first, last):
    clause = Clause(text)
    assert [(when.first, when.last) for when in clause.dates] == [(first, last)]
    assert not clause.figures


def test_a_count_that_looks_like_a_year_is_a_count():
    assert read("2000 patients") == [(2000, "value")]


@pytest.mark.parametrize("text", ["10/15/2019", "15/10/2019", "15.10.2019", "15-Oct-2019"])
def test_a_date_in_digits_is_one_day_and_no_figure(text):
    clause = Clause(f"It ended on {text}.")
    assert [(when.first, when.last) for when in clause.dates] == [(date(2019, 10, 15),) * 2]
    assert not clause.figures


def test_a_date_that_reads_two_ways_is_not_guessed():
    clause = Clause("It ended on 03/04/2019.")
    assert (clause.dates, clause.figures) == ([], [])


@pytest.mark.parametrize("text", ["RECIST v1.1", "RECIST v 1.1", "CTCAE v. 4.03"])
def test_a_version_is_not_a_figure(text):
    assert read(text) == []
