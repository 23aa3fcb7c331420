"""A sample trial's posted results. Totals are worked out here, so that they cannot disagree."""

from collections.abc import Iterable

from clinagent.records.results import Raw

_PEOPLE = {"paramType": "COUNT_OF_PARTICIPANTS", "unitOfMeasure": "Participants"}
_ESTIMATES = {"hazard_ratio": "Hazard Ratio (HR)", "difference": "Mean Difference (Net)"}


def section(trial: Raw) -> Raw:
    outcomes = [_outcome(trial, outcome) for outcome in trial["outcomes"]]
    outcomes[0]["type"] = "PRIMARY"
    return {
        "participantFlowModule": _flow(trial),
        "baselineCharacteristicsModule": _baseline(trial),
        "outcomeMeasuresModule": {"outcomeMeasures": outcomes},
        "adverseEventsModule": _harms(trial),
    }


def _outcome(trial: Raw, outcome: Raw) -> Raw:
    if "counts" in outcome:
        figures = _PEOPLE | _classes({"": _by_arm("value", outcome["counts"])})
    else:
        figures = _means(outcome["means"], outcome["unit"]) | {
            "dispersionType": "Standard Deviation"
        }
    return {
        "type": "SECONDARY",
        "title": outcome["title"],
        "timeFrame": trial["time_frame"],
        "analyses": [_analysis(trial, outcome, kind) for kind in _ESTIMATES if kind in outcome],
        **_population(trial),
        **figures,
    }


def _analysis(trial: Raw, outcome: Raw, kind: str) -> Raw:
    names = ("paramValue", "ciLowerLimit", "ciUpperLimit", "pValue")
    analysis = {
        "groupIds": [group["id"] for group in _groups(trial)],
        "nonInferiorityType": "SUPERIORITY",
        "paramType": _ESTIMATES[kind],
        "ciPctValue": "95",
        "ciNumSides": "TWO_SIDED",
        "estimateComment": " versus ".join(trial["arms"]),
        **dict(zip(names, outcome[kind].split(), strict=True)),
    }
    if margin := outcome.get("margin"):
        analysis["nonInferiorityType"] = "NON_INFERIORITY"
        analysis["nonInferiorityComment"] = f"The margin for the hazard ratio was {margin}."
        analysis["pValueComment"] = "One-sided, for non-inferiority."
    return analysis


def _baseline(trial: Raw) -> Raw:
    women = trial["baseline"]["women"]
    sexes = {"Female": women, "Male": _less(trial["arms"].values(), women)}
    age = _means(trial["baseline"]["age"], "years") | {"dispersionType": "STANDARD_DEVIATION"}
    sex = _PEOPLE | _classes({name: _by_arm("value", counts) for name, counts in sexes.items()})
    measures = [{"title": "Age, Continuous", **age}, {"title": "Sex: Female, Male", **sex}]
    return {**_population(trial), "measures": measures}


def _flow(trial: Raw) -> Raw:
    started = list(trial["arms"].values())
    left = [sum(counts) for counts in zip(*trial["left"].values(), strict=True)]
    milestones = {"STARTED": started, "COMPLETED": _less(started, left), "NOT COMPLETED": left}

    def rows(counts: Raw, key: str) -> list[Raw]:
        return [{"type": name, key: _by_arm("numSubjects", n)} for name, n in counts.items()]

    period = {
        "title": "Overall Study",
        "milestones": rows(milestones, "achievements"),
        "dropWithdraws": rows(trial["left"], "reasons"),
    }
    return {"groups": _groups(trial), "periods": [period]}


def _harms(trial: Raw) -> Raw:
    groups, sizes = _groups(trial), list(trial["arms"].values())
    totals = {"deaths": trial["left"].get("Death", [0] * len(sizes)), **trial["harms"]["totals"]}
    for kind, counts in totals.items():
        for group, affected, size in zip(groups, counts, sizes, strict=True):
            group |= {f"{kind}NumAffected": affected, f"{kind}NumAtRisk": size}

    def event(term: str, counts: list[int]) -> Raw:
        stats = [
            {"groupId": group["id"], "numAffected": affected, "numAtRisk": size}
            for group, affected, size in zip(groups, counts, sizes, strict=True)
        ]
        return {"term": term, "stats": stats}

    return {
        "frequencyThreshold": "5",
        "timeFrame": trial["time_frame"],
        "eventGroups": groups,
        "seriousEvents": [event(*each) for each in trial["harms"]["serious"].items()],
        "otherEvents": [event(*each) for each in trial["harms"]["other"].items()],
    }


def _groups(trial: Raw) -> list[Raw]:
    return [{"id": f"G{index}", "title": arm} for index, arm in enumerate(trial["arms"])]


def _population(trial: Raw) -> Raw:
    analysed = {"units": "Participants", "counts": _by_arm("value", trial["arms"].values())}
    return {"groups": _groups(trial), "denoms": [analysed]}


def _means(pairs: list[list[float]], unit: str) -> Raw:
    values = _by_arm("value", (mean for mean, _ in pairs))
    spread = [value | {"spread": str(sd)} for value, (_, sd) in zip(values, pairs, strict=True)]
    return {"paramType": "MEAN", "unitOfMeasure": unit, **_classes({"": spread})}


def _classes(rows: dict[str, list[Raw]]) -> Raw:
    categories = [{"title": title, "measurements": values} for title, values in rows.items()]
    return {"classes": [{"categories": categories}]}


def _by_arm(key: str, values: Iterable[float]) -> list[Raw]:
    return [{"groupId": f"G{index}", key: str(value)} for index, value in enumerate(values)]


def _less(wholes: Iterable[int], parts: Iterable[int]) -> list[int]:
    return [whole - part for whole, part in zip(wholes, parts, strict=True)]
