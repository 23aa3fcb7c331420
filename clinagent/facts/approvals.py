"""What Drugs@FDA says of one application."""

from clinagent.facts.fact import Fact
from clinagent.records.application import TYPES, Application
from clinagent.records.text import some


def facts(application: Application) -> list[Fact]:
    products = application.products
    parts = [
        f"{application.name} ({some((', '.join(each.ingredients) for each in products), 160)})",
        f"{application.number}, a {TYPES[application.type]} application",
        f"held by {application.sponsor}",
        some((f"{each.form}: {each.marketing}" for each in products), 160),
    ]
    approved = application.approved
    days = application.efficacy_supplements
    lines = [
        f"FDA approved {application.name} on {approved}."
        if approved
        else f"No approval of the original application for {application.name} is on record.",
        f"Efficacy supplements were approved on {', '.join(map(str, days))}. The record does not "
        "say what they were for."
        if days
        else "No approved efficacy supplement is on record.",
    ]
    return [
        Fact(application.id, "identity", "", " | ".join(filter(None, parts))),
        *(Fact(application.id, "registration", "", line, is_key=True) for line in lines),
    ]
