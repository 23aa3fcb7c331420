"""Invented heart failure trials, the same on every run."""

import random
import string
from collections.abc import Iterator
from typing import Any

from tests.fakes.records import site, study

SEED = 4
_PHASES = [["PHASE1"], ["PHASE2"], ["PHASE2", "PHASE3"], ["PHASE3"], ["PHASE4"], ["NA"], []]
_STATUSES = ["COMPLETED", "COMPLETED", "RECRUITING", "TERMINATED", "UNKNOWN"]
_COUNTRIES = ["United States", "Germany", "China", "Canada", "Spain", "Japan", "Brazil", "Poland"]


def studies(count: int) -> list[dict[str, Any]]:
    return list(each(count))


def each(count: int) -> Iterator[dict[str, Any]]:
    dice = random.Random(SEED)
    return (_study(number, dice) for number in range(1, count + 1))


def with_design(count: int) -> list[dict[str, Any]]:
    """With what the designer's breakdowns read: endpoints, investigators, reasons, named sites."""
    dice = random.Random(SEED)
    every = studies(count)
    for protocol in (each["protocolSection"] for each in every):
        week = dice.choice([12, 24, 52])
        measures = (f"Change in Score {dice.randrange(count)} at Week {week}" for _ in range(2))
        outcomes = [{"measure": measure, "timeFrame": f"{week} weeks"} for measure in measures]
        protocol["outcomesModule"] = {"primaryOutcomes": outcomes}
        if protocol["statusModule"]["overallStatus"] == "TERMINATED":
            protocol["statusModule"]["whyStopped"] = f"Invented reason {dice.randrange(count)}"
        places = protocol["contactsLocationsModule"]
        name = f"{''.join(dice.choices(string.ascii_lowercase, k=3))} Invented, MD"
        places["overallOfficials"] = [{"name": name, "affiliation": "Imaginary University"}]
        for location in places["locations"]:
            location["facility"] = f"Imaginary Hospital {dice.randrange(12)}, {location['city']}"
    return every


def _study(number: int, dice: random.Random) -> dict[str, Any]:
    drug, year = f"Velatrexin-{dice.randrange(900)}", dice.randint(2000, 2026)
    sites = min(int(dice.paretovariate(0.8)), 300)
    return study(
        f"NCT99{number:06}",
        official_title=f"A Randomized Study of the Efficacy and Safety of {drug} in Adults With "
        "Chronic Heart Failure and Reduced Ejection Fraction",
        conditions=["Heart Failure", f"Invented Syndrome {dice.randrange(400)}"],
        interventions=[drug, "Placebo"],
        phases=dice.choice(_PHASES),
        status=dice.choice(_STATUSES),
        sponsor=f"Invented Sponsor {dice.randrange(1500)}",
        enrollment=int(dice.lognormvariate(4.3, 1.3)),
        start=f"{year}-{dice.randint(1, 12):02}",
        primary_completion=f"{year + 2}-06-30",
        completion=f"{year + 3}-01",
        sites=[site(f"City {at}", dice.choice(_COUNTRIES)) for at in range(sites)],
    )
