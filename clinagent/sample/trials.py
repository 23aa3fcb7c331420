"""The sample's trials, in the JSON that the registry would send."""

import tomllib
from pathlib import Path

from clinagent.records.results import Raw
from clinagent.sample import papers, results

UPDATED = "2025-10-01"

# Real places, so that searches by place work. The hospitals in them are invented.
_CITIES = {
    "Berlin": ("", "Germany", 52.52, 13.41),
    "Boston": ("Massachusetts", "United States", 42.36, -71.06),
    "Chicago": ("Illinois", "United States", 41.85, -87.65),
    "Houston": ("Texas", "United States", 29.76, -95.36),
    "London": ("", "United Kingdom", 51.51, -0.13),
    "Paris": ("", "France", 48.85, 2.35),
    "Sydney": ("New South Wales", "Australia", -33.87, 151.21),
    "Tokyo": ("", "Japan", 35.69, 139.69),
    "Toronto": ("Ontario", "Canada", 43.71, -79.40),
}
_AGE_GROUPS = {"CHILD": (0, 17), "ADULT": (18, 64), "OLDER_ADULT": (65, 200)}


def studies() -> list[Raw]:
    written: dict[str, Raw] = {}
    for name in ("with_results.toml", "without_results.toml"):
        written |= tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    return [_study(nct_id, trial) for nct_id, trial in written.items()]


def _study(nct_id: str, trial: Raw) -> Raw:
    is_academic = trial["sponsor"].startswith("University")
    sponsor = {"name": trial["sponsor"], "class": "OTHER" if is_academic else "INDUSTRY"}
    planned = [{"measure": o["title"], "timeFrame": trial["time_frame"]} for o in trial["outcomes"]]
    protocol = {
        "identificationModule": {"nctId": nct_id, "briefTitle": trial["title"]}
        | ({"acronym": trial["acronym"]} if "acronym" in trial else {}),
        "statusModule": _status(trial),
        "sponsorCollaboratorsModule": {"leadSponsor": sponsor},
        "descriptionModule": {"briefSummary": f"An invented trial: {trial['title']}."},
        "conditionsModule": {"conditions": trial["conditions"]},
        "designModule": _design(trial),
        "armsInterventionsModule": _treatments(trial),
        "outcomesModule": {"primaryOutcomes": planned[:1], "secondaryOutcomes": planned[1:]},
        "eligibilityModule": _eligibility(trial),
        "contactsLocationsModule": {"locations": [_site(city, trial) for city in trial["sites"]]},
        "referencesModule": {"references": _references(nct_id)},
    }
    study = {"protocolSection": protocol, "hasResults": "harms" in trial}
    return study | ({"resultsSection": results.section(trial)} if "harms" in trial else {})


def _status(trial: Raw) -> Raw:
    start, primary_end, end = trial["dates"]
    days = {"start": start, "primaryCompletion": primary_end, "completion": end}
    days |= {"studyFirstPost": start, "lastUpdatePost": UPDATED}
    if "harms" in trial:
        days["resultsFirstPost"] = f"{int(end[:4]) + 1}-06-01"
    status = {
        f"{name}DateStruct": {"date": day, "type": "ACTUAL" if day <= UPDATED else "ESTIMATED"}
        for name, day in days.items()
    }
    stopped = {"whyStopped": trial["why_stopped"]} if "why_stopped" in trial else {}
    return {"overallStatus": trial["status"], **status, **stopped}


def _design(trial: Raw) -> Raw:
    is_controlled = len(trial["arms"]) > 1
    return {
        "studyType": "INTERVENTIONAL",
        "phases": [f"PHASE{trial['phase']}"],
        "designInfo": {
            "allocation": "RANDOMIZED" if is_controlled else "NA",
            "interventionModel": "PARALLEL" if is_controlled else "SINGLE_GROUP",
            "primaryPurpose": "TREATMENT",
            "maskingInfo": {"masking": "DOUBLE" if is_controlled else "NONE"},
        },
        "enrollmentInfo": {
            "count": sum(trial["arms"].values()),
            "type": "ESTIMATED" if trial["status"] == "RECRUITING" else "ACTUAL",
        },
    }


def _treatments(trial: Raw) -> Raw:
    """An arm's first word is its drug."""
    drugs = {arm: arm.split()[0] for arm in trial["arms"]}
    kinds = {"Placebo": "PLACEBO_COMPARATOR", trial.get("comparator"): "ACTIVE_COMPARATOR"}
    return {
        "armGroups": [
            {
                "label": arm,
                "type": kinds.get(drug, "EXPERIMENTAL"),
                "interventionNames": [f"Drug: {drug}"],
            }
            for arm, drug in drugs.items()
        ],
        "interventions": [{"type": "DRUG", "name": drug} for drug in dict.fromkeys(drugs.values())],
    }


def _eligibility(trial: Raw) -> Raw:
    ages = trial.get("ages", [18])
    youngest, oldest = ages[0], ages[1] if ages[1:] else 200
    lists = (
        f"{kind.capitalize()} Criteria:\n\n* " + "\n* ".join(trial[kind])
        for kind in ("inclusion", "exclusion")
    )
    return {
        "eligibilityCriteria": "\n\n".join(lists),
        "healthyVolunteers": trial["conditions"] == ["Healthy"],
        "sex": trial.get("sex", "ALL"),
        "stdAges": [
            g for g, (low, top) in _AGE_GROUPS.items() if youngest <= top and low <= oldest
        ],
        **{
            key: f"{age} Years"
            for key, age in zip(("minimumAge", "maximumAge"), ages, strict=False)
        },
    }


def _site(city: str, trial: Raw) -> Raw:
    state, country, latitude, longitude = _CITIES[city]
    site = {
        "facility": f"Imaginary Hospital of {city}",
        "status": "RECRUITING" if trial["status"] == "RECRUITING" else "",
        "city": city,
        "state": state,
        "country": country,
        "geoPoint": {"lat": latitude, "lon": longitude},
    }
    return {key: value for key, value in site.items() if value}


def _references(nct_id: str) -> list[Raw]:
    return [
        {
            "pmid": pmid,
            "type": "RESULT",
            "citation": f"{papers.AUTHOR}. {paper['title']} {paper['journal']}. {paper['year']}.",
        }
        for pmid, paper in papers.written().items()
        if paper.get("trial") == nct_id
    ]
