"""The arithmetic of pooling, against published figures and by seeded properties."""

import random
from dataclasses import astuple

import pytest

from clinagent.analysis.pooling.absolute import number_needed, risk_difference
from clinagent.analysis.pooling.effects import OF_COUNTS, Counts, Effect, Mean
from clinagent.analysis.pooling.methods import pool

# BCG vaccine and tuberculosis: Colditz et al., JAMA 1994;271:698.
BCG = [
    Counts(4, 123, 11, 139),
    Counts(6, 306, 29, 303),
    Counts(3, 231, 11, 220),
    Counts(62, 13598, 248, 12867),
    Counts(33, 5069, 47, 5808),
    Counts(180, 1541, 372, 1451),
    Counts(8, 2545, 10, 629),
    Counts(505, 88391, 499, 88391),
    Counts(29, 7499, 45, 7277),
    Counts(17, 1716, 65, 1665),
    Counts(186, 50634, 141, 27338),
    Counts(5, 2498, 3, 2341),
    Counts(27, 16913, 29, 17854),
]


def printed(*figures):
    return pytest.approx(figures, abs=5e-5)


def pooled(tables, metric):
    return pool([table.effect(metric) for table in tables], metric, tables)


def invented(seed):
    dice = random.Random(seed)
    sizes = [(dice.randint(20, 900), dice.randint(20, 900)) for _ in range(dice.randint(2, 9))]
    return [Counts(dice.randint(0, n // 3), n, dice.randint(1, m // 3), m) for n, m in sizes]


# The results for BCG are those printed in metafor's documentation.
@pytest.mark.parametrize(
    ("metric", "published"),
    [
        ("RR", (-0.4537, -0.5308, -0.3766)),
        ("OR", (-0.4734, -0.5538, -0.3930)),
        ("RD", (-0.0033, -0.0039, -0.0027)),
    ],
)
def test_mantel_haenszel_gives_the_published_figures(metric, published):
    common = pooled(BCG, metric).common
    assert common.method == "Mantel-Haenszel" and astuple(common.interval) == printed(*published)


def test_inverse_variance_and_reml_give_the_published_figures():
    found = pool([table.effect("RR") for table in BCG], "RR")
    assert astuple(found.common.interval) == printed(-0.4303, -0.5097, -0.3509)
    assert (found.random.interval.estimate, found.tau2) == printed(-0.7145, 0.3132)
    assert (found.q, found.i2) == printed(152.2330, 92.1173)


def test_the_interval_and_the_prediction_depend_on_the_number_of_trials():
    found = [pooled(BCG[3 : 3 + k], "RR") for k in (2, 3, 4, 5)]
    assert ["Hartung" in each.random.method for each in found] == [False, True, True, True]
    assert [bool(each.prediction) for each in found] == [False, False, False, True]


def test_trials_that_agree_get_no_narrower_interval_from_random_effects():
    found = pool([Effect(-0.11, 0.009), Effect(-0.12, 0.006), Effect(-0.07, 0.004)], "HR")
    assert found.tau2 == 0 and found.random.interval == found.common.interval


@pytest.mark.parametrize("metric", OF_COUNTS)
def test_swapping_the_arms_inverts_the_result_and_order_changes_nothing(metric):
    for seed in range(15):
        tables = invented(seed)
        swapped = [Counts(*astuple(table)[2:], *astuple(table)[:2]) for table in tables]
        shuffled = random.Random(seed).sample(tables, len(tables))
        own, turned, mixed = (pooled(each, metric) for each in (tables, swapped, shuffled))
        for model in ("common", "random"):
            estimate, lower, upper = figures = astuple(getattr(own, model).interval)
            assert astuple(getattr(turned, model).interval) == printed(-estimate, -upper, -lower)
            assert astuple(getattr(mixed, model).interval) == printed(*figures)
            assert sum(getattr(own, model).weights) == pytest.approx(100)


def test_a_zero_cell_does_not_turn_a_risk_difference_round():
    assert Counts(1, 18, 0, 3).effect("RD").estimate == pytest.approx(1 / 18)


def test_merged_arms_have_the_mean_and_sd_of_all_their_people():
    # The people are 1, 2, 3 and 5, 7, 9.
    merged = Mean.merged([Mean(3, 2, 1), Mean(3, 7, 2)])
    assert astuple(merged) == printed(6, 4.5, 9.5**0.5)


def test_a_risk_difference_has_newcombes_interval():
    # Newcombe, Statistics in Medicine 1998;17:873, method 10.
    assert astuple(risk_difference(Counts(56, 70, 48, 80))) == printed(0.2, 0.0524, 0.3339)
    assert astuple(risk_difference(Counts(0, 10, 0, 20))) == printed(0, -0.1611, 0.2775)


def test_a_number_needed_is_rounded_up():
    assert [number_needed(gap) for gap in (0.3 - 0.2, -0.03)] == [10, 34]
