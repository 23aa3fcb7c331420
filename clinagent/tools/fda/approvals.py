"""When a drug was approved: the earliest on record, and each application's later supplements."""

from dataclasses import dataclass, field
from datetime import date

from clinagent.answer import Table, long_date
from clinagent.facts import Fact, approvals, counts
from clinagent.records.application import Application
from clinagent.records.text import count_of, some
from clinagent.sources.fda.applications import fit_of, listings
from clinagent.sources.fda.choice import Fit, Wanted
from clinagent.tools.paging import Block, Section

MOST_LISTED = 8
EARLIEST = "The earliest approval on record"
NOTE = (
    "Drugs@FDA lacks some old approvals. It does not say which indication an efficacy supplement "
    "was for."
)
NONE_FOUND = (
    "Drugs@FDA gave no approval for “{}”. That does not mean that it is not approved: some "
    "biologics, vaccines and old drugs are missing."
)


@dataclass(frozen=True)
class History:
    listed: list[Application] = field(default_factory=list)
    firsts: list[tuple[str, Application]] = field(default_factory=list)
    """A sentence on each first approval, with its application."""
    unlisted: str = ""


def history(applications: list[Application], wanted: Wanted, named: list[str]) -> History:
    """`applications` come with the earliest first. Any whose id is `named` is listed."""
    branded = [each for each in applications if fit_of(each, wanted) == Fit.BRAND]
    if not branded and wanted.is_a_brand:
        branded = [each for each in applications if fit_of(each, wanted) == Fit.INGREDIENTS]
    ingredients = next(iter(listings(branded[0])), None) if branded else None
    ingredients = ingredients or wanted.ingredients
    alone = [each for each in applications if ingredients in listings(each) or each in branded]
    name = " with ".join(sorted(ingredients))
    mixed = [each for each in applications if each not in alone]
    groups = {name: alone, f"a product that has {name} among other things": mixed}
    if branded:
        groups = {wanted.name.title(): branded, **groups}
    firsts: list[tuple[str, Application]] = []
    for what, group in groups.items():
        first = group[0] if group else None
        if first and first.approved and all(first.approved < _day(each) for _, each in firsts):
            firsts.append(
                (_first(what, first, is_also=group is branded and first is alone[0]), first)
            )
    originals = [each for each in alone or mixed if each.type != "ANDA"]
    asked = [each for each in applications if each.id in named]
    listed = list(dict.fromkeys([*asked, *(each for _, each in firsts), *branded, *originals]))
    listed = [each for each in applications if each in listed[:MOST_LISTED]]
    rest = [each for each in applications if each not in listed]
    generics = sum(each.type == "ANDA" for each in rest)
    brands = some((b for each in rest if each.type != "ANDA" for b in each.brands), 200)
    others = [
        generics and count_of(generics, "generic application"),
        len(rest) > generics and f"{count_of(len(rest) - generics, 'other')} ({brands})",
    ]
    unlisted = f"Not listed: {' and '.join(str(part) for part in others if part)}." if rest else ""
    return History(listed, firsts, unlisted)


def section(found: History, name: str, table_name: str) -> Section:
    lead = "\n## Approvals"
    firsts = [Fact(each.id, "registration", "", line) for line, each in found.firsts]
    said = counts.said("" if firsts else NONE_FOUND.format(name), found.unlisted)
    lines = [lead, *(f"{fact.text} [{fact.record}]" for fact in firsts), *(f.text for f in said)]
    if not found.listed:
        return Section("\n".join(lines), facts=said)
    table = _table(found, table_name)
    lines.append(f"Say “earliest on record”. {NOTE} As [table: {table.name}]:")
    blocks = [Block.of(f"[{e.id}]", approvals.facts(e), e.number) for e in found.listed]
    return Section("\n".join(lines), blocks, [table], [*firsts, *said, *counts.said(NOTE)])


def _first(what: str, application: Application, is_also: bool) -> str:
    day = _day(application)
    also = " No product with its ingredients has an earlier one." if is_also else ""
    doubt = " That is a generic, so the original's record is missing." * (
        application.type == "ANDA"
    )
    return (
        f"{EARLIEST} for {what} is {long_date(day)} ({day}): "
        f"{application.name}, {application.number}.{doubt or also}"
    )


def _day(application: Application) -> date:
    return application.approved or date.max


def _table(found: History, name: str) -> Table:
    return Table(
        name=name,
        title="US approvals on record",
        columns=["Application", "Product", "Held by", "Approved", "Efficacy supplements"],
        rows=[
            [
                each.id,
                each.name,
                each.sponsor,
                str(each.approved or "not on record"),
                ", ".join(map(str, each.efficacy_supplements)),
            ]
            for each in found.listed
        ],
        note=f"{NOTE} {found.unlisted}".strip(),
        sources=[each.id for each in found.listed],
    )
