"""Pooling against metafor's results, and every row that the recorded trials can give."""

import gzip
import json
import math
from collections import Counter

import pytest

from clinagent.analysis.evidence import gathering, options
from clinagent.analysis.evidence.matching import Proposal, Proposals
from clinagent.analysis.evidence.request import Request
from clinagent.analysis.pooling.effects import Counts, Effect, Mean
from clinagent.analysis.pooling.mantel_haenszel import mantel_haenszel
from clinagent.analysis.pooling.methods import pool
from clinagent.records.study import parse_trial
from clinagent.tools import Research
from clinagent.tools.notes import Notes

FINERENONE, SEMAGLUTIDE = {"intervention": "finerenone"}, {"intervention": "semaglutide"}
COUNTS = ("events_treated", "n_treated", "events_control", "n_control")
# For each example: a search, where it finds just the example's trials, and the analysis.
CALLS = {
    "finerenone-all-cause-death": (FINERENONE, {"evidence": "death from any cause"}),
    "semaglutide-mace": (SEMAGLUTIDE, {"evidence": "major cardiovascular events"}),
    "sglt2-hfpef-serious-adverse-events": (None, {"evidence": "serious_adverse_events"}),
    "sglt2-hfpef-deaths": (None, {"evidence": "deaths"}),
    "tadalafil-5mg-iief-ef": (
        {"intervention": "tadalafil"},
        {"evidence": "erectile function", "arms": "5 mg vs placebo"},
    ),
    "fidelity-cardiovascular-composite": (
        FINERENONE,
        {"evidence": "CV death, myocardial infarction, stroke or heart failure hospitalisation"},
    ),
    "emperor-deliver-primary": (None, {"evidence": "primary"}),
    "emperor-deliver-cardiovascular-death": (None, {"evidence": "cardiovascular death"}),
}


def near(expected):
    return pytest.approx(expected, abs=5e-5)


@pytest.fixture(scope="module")
def sets(shared):
    folder = shared / "data" / "meta"
    published = json.loads((folder / "reference.json").read_text())["datasets"]
    recorded = json.loads((folder / "corpus-examples.json").read_text())["examples"]
    return {each["id"]: each for each in [*published, *recorded]}


@pytest.fixture
def pooled(standin, open_tools, shared_sandbox):
    def run(search, **arguments):
        research = Research(open_tools().sources, shared_sandbox, Notes())
        research.call("search_trials", search)
        result = research.call("analyze_trials", {"pool": True, **arguments})
        assert result.ok, result.text
        return result

    return run


def counts_of(example):
    return [Counts(*map(s.get, COUNTS)) for s in example["studies"] if COUNTS[0] in s]


def limits(result):
    return [result[name] for name in ("estimate", "lower", "upper")]


def random_effects(expected):
    is_adjusted = expected["REML"]["k"] >= 3 and expected["REML"]["tau2"] > 1e-8
    return expected["REML_HK" if is_adjusted else "REML"]


def records(table):
    return [dict(zip(table.columns, row, strict=True)) for row in table.rows]


def test_every_method_matches_metafor(sets):
    assert len(sets) == 13
    for example in sets.values():
        expected = example["expected"]
        effects = [Effect(s["yi"], s["vi"]) for s in example["studies"] if s["yi"] is not None]
        own, random = pool(effects, "MD"), random_effects(expected)
        assert limits(vars(own.common.interval)) == near(limits(expected["fixed"]))
        assert limits(vars(own.random.interval)) == near(limits(random))
        # The reference has eight significant digits, and so have its inputs.
        spread = [random["tau2"], expected["fixed"]["Q"], expected["fixed"]["I2"]]
        assert [own.tau2, own.q, own.i2] == pytest.approx(spread, abs=5e-5, rel=2e-7)
        if own.prediction and own.tau2:
            assert [own.prediction.lower, own.prediction.upper] == near(random["prediction"])
        for metric, result in expected.get("MH", {}).items():
            effect, _ = mantel_haenszel(counts_of(example), metric)
            assert limits(vars(effect.interval)) == near(limits(result))


def test_each_trials_effect_matches_metafor(sets):
    for example in sets.values():
        for study, counts in zip(example["studies"], counts_of(example), strict=False):
            effect = counts.effect(example["measure"])
            own = [effect.estimate, effect.variance] if effect else [None, None]
            assert own == near([study["yi"], study["vi"]])
    for study in sets["normand1999"]["studies"]:
        treated, control = (
            Mean(study[f"n_{side}"], study[f"mean_{side}"], study[f"sd_{side}"])
            for side in ("treated", "control")
        )
        assert list(vars(treated.less(control)).values()) == near([study["yi"], study["vi"]])


@pytest.mark.parametrize("name", CALLS)
def test_the_tool_finds_each_examples_rows_and_pool(sets, pooled, name):
    example, (search, arguments) = sets[name], CALLS[name]
    studies, expected = {s["nct"]: s for s in example["studies"]}, example["expected"]
    rows, _, models = pooled(search or {"nct_ids": list(studies)}, **arguments).tables[0].in_full
    assert {row["trial"] for row in records(rows)} == studies.keys()
    for row in records(rows):
        study = studies[row["trial"]]
        assert row["measure"] == example["measure"]
        assert [row["yi"], row["vi"]] == near([study["yi"], study["vi"]])
    common = expected.get("MH", {}).get(example["measure"], expected["fixed"])
    for own, result in zip(records(models), [common, random_effects(expected)], strict=False):
        assert limits(own) == near(result.get("ratio") or limits(result))


@pytest.mark.parametrize(
    ("drug", "words", "arms", "figure"),
    [
        ("Kerendia", "all-cause mortality", "finerenone vs placebo", "HR 0.91 (0.84 to 0.99)"),
        ("finerenone", "total mortality", "", "HR 0.91 (0.84 to 0.99)"),
        ("semaglutide", "3-point MACE", "", "HR 0.79 (0.72 to 0.87)"),
        ("semaglutide", "MACE (CV death, nonfatal MI, stroke)", "", "HR 0.79 (0.72 to 0.87)"),
        ("tadalafil", "IIEF-EF", "tadalafil 5mg once daily vs placebo", "MD 5.14 (3.03 to 7.25)"),
    ],
)
def test_other_wordings_give_the_same_pool(pooled, drug, words, arms, figure):
    assert figure in pooled({"intervention": drug}, evidence=words, arms=arms).text


def test_vague_words_are_given_options_and_no_guess(pooled):
    result = pooled(SEMAGLUTIDE, evidence="cardiovascular events")
    assert "0 trials gave a row" in result.text and "First Occurrence of a MACE" in result.text


@pytest.fixture(scope="module")
def every_row(shared):
    """A row or a refusal for each row of each outcome, and for deaths and serious events."""
    with gzip.open(shared / "data" / "ctgov" / "studies.jsonl.gz") as lines:
        studies = [json.loads(line) for line in lines if b'"resultsSection"' in line]
    rows, refused = [], Counter()
    for raw in studies:
        trial = parse_trial(raw)
        for option in [*options.outcomes(trial), *options.totals(trial)]:
            proposals = Proposals({trial.id: Proposal([option], [], "")})
            evidence = gathering.gather([trial], proposals, Request(option.title))
            rows += [(raw, row.found) for row in evidence.rows]
            refused.update(each.reason for each in evidence.left_out)
    giving = len({found.trial.id for _, found in rows})
    print(
        f"\n{giving} of {len(studies)} trials give {len(rows):,} rows; {refused.total():,} refused"
    )
    print(*(f"{count:7,} {reason}" for reason, count in refused.most_common()), sep="\n")
    return rows


def test_no_row_has_more_people_than_its_trial_enrolled(every_row):
    assert len(every_row) > 2_000
    for raw, found in every_row:
        assert sum(found.sizes) <= raw["protocolSection"]["designModule"]["enrollmentInfo"]["count"]


def test_no_row_clearly_points_the_other_way_from_its_arms_values(every_row):
    compared, wrong = Counter(), []
    for _, found in every_row:
        outcome = found.option.outcome
        if not outcome or len(found.groups) > 2:
            continue
        values = {m.group: m.value for m in outcome.measurements if m.row == found.option.row}
        try:
            treated, control = (float(values[group].replace(",", "")) for group in found.groups)
        except ValueError:
            continue
        unit = outcome.unit.lower()
        is_a_share = any(sign in unit for sign in ("per", "%", "/", "proportion"))
        if outcome.statistic.startswith(("Count", "Number")) and not is_a_share:
            treated, control = treated / found.sizes[0], control / found.sizes[1]
        for metric, effect in found.effects.items():
            if metric in ("MD", "RD"):
                own, least = treated - control, 0 if metric == "MD" else 0.01
            elif treated > 0 and control > 0:
                own, least = math.log(treated / control), math.log(1.1)
                # A longer time to the event is a lower hazard.
                own *= -1 if outcome.statistic in ("Median", "Mean") else 1
            else:
                continue
            if min(abs(own), abs(effect.estimate)) > least:
                compared[metric in found.posted] += 1
                if (own > 0) != (effect.estimate > 0):
                    wrong.append((found.trial.id, found.option.key, metric))
    print(f"\nCompared: {compared[True]:,} posted estimates, {compared[False]:,} worked out")
    assert compared[True] > 100 and not wrong
