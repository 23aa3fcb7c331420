"""Trials asked for by id or name, read section by section."""

from collections.abc import Sequence

from clinagent.answer import Coverage
from clinagent.facts import counts, registration
from clinagent.records.ids import is_nct_id
from clinagent.records.parts import Part
from clinagent.records.text import count_of, some
from clinagent.records.trial import Trial
from clinagent.sources.query import ResultSet, TrialQuery
from clinagent.tools import comparison, hits
from clinagent.tools.names import OTHERS_SHOWN, Naming
from clinagent.tools.paging import Shown, fair_shares
from clinagent.tools.result import MAX_CHARACTERS, ToolResult, failure
from clinagent.tools.sections import SECTIONS, Name
from clinagent.tools.sections.focus import Focus
from clinagent.tools.sections.summary import headline
from clinagent.tools.tool import Context

MOST_READ = 5
# Trials times sections. Past this, each would get too few characters to say anything.
MOST_SECTIONS = 10
LISTED_PER_PAGE = 25


def lookup(
    nct_ids: list[str],
    namings: list[Naming],
    sections: Sequence[Name],
    focus: Focus,
    page: int,
    context: Context,
    lead: str = "",
) -> ToolResult:
    wanted = [*nct_ids, *(naming.chosen.id for naming in namings if naming.chosen)]
    sections = sections or ["summary"]
    if len(wanted) <= MOST_READ and len(wanted) * len(sections) > MOST_SECTIONS:
        return failure(f"That is more than {MOST_SECTIONS} sections in all.", "Split the call.")
    parts = {Part.PROTOCOL, *(SECTIONS[name][0] for name in sections)}
    if len(wanted) > 1:
        parts.add(Part.RESULTS)
    found = context.sources.registry.lookup(wanted, parts if len(wanted) <= MOST_READ else ())
    trials = found.records
    notes = [lead, *map(str, namings), *_id_notes(nct_ids, trials, found.missing), found.caveat]
    preface = "\n".join(filter(None, notes))
    if len(wanted) > MOST_READ:
        shown = trials[(page - 1) * LISTED_PER_PAGE : page * LISTED_PER_PAGE]
        if trials and not shown:
            total = count_of(len(trials), "trial")
            return failure(f"With {total}, there is no page {page}.", "Ask for an earlier one.")
        text, tables, facts = _list(shown, len(trials), context)
    else:
        shown = trials
        room = MAX_CHARACTERS - len(preface)
        text, tables, facts = _read(trials, sections, focus, page, room, context)
    read = f"Read {some((trial.id for trial in shown), 70)}." if shown else ""
    others = [trial.id for naming in namings for trial in naming.others[:OTHERS_SHOWN]]
    return ToolResult(
        text=f"{preface}\n{text}".strip(),
        summary=" ".join(filter(None, [read, *_id_notes(nct_ids, trials, found.missing)]))
        or "No trial has that name.",
        ok=bool(trials) or all(map(is_nct_id, nct_ids)),
        retrieved=[*(trial.id for trial in shown), *others],
        tables=tables,
        facts=[*counts.said(*notes), *facts],
        coverage=[Coverage(source="ClinicalTrials.gov", as_of=found.as_of, caveat=found.caveat)],
        result_set=_result_set(trials, context),
    )


def _read(
    trials: list[Trial],
    names: Sequence[Name],
    focus: Focus,
    page: int,
    budget: int,
    context: Context,
) -> Shown:
    tables, lines, facts = [], [], [registration.identity(trial) for trial in trials]
    if len(trials) > 1:
        table = comparison.compare(trials, f"comparison-{context.step}")
        tables.append(table)
        lines.append(f"Side by side as [table: {table.name}]. {table.note}")
    headlines = [f"\n{headline(trial)}" for trial in trials]
    sections = [SECTIONS[name][1](trial, focus) for trial in trials for name in names]
    room = budget - sum(len(line) + 1 for line in lines + headlines) - 60 * len(sections)
    # Rounded, so that a slightly different preface in the next call does not move the page breaks.
    room -= room % 500
    shares = fair_shares([section.size for section in sections], room)
    for index, (section, share) in enumerate(zip(sections, shares, strict=True)):
        if index % len(names) == 0:
            lines.append(headlines[index // len(names)])
        shown = section.page(page, share)
        lines.append(shown.text)
        tables += shown.tables
        facts += shown.facts
    return Shown("\n".join(lines).strip(), tables, facts)


def _list(shown: list[Trial], total: int, context: Context) -> Shown:
    table = hits.trial_list(shown, TrialQuery(), f"list-{context.step}")
    lead = (
        f"{count_of(total, 'trial')} found, all ready for analyze_trials; {len(shown)} on this "
        f"page, as [table: {table.name}]. `sections` are read for {MOST_READ} trials at a time."
    )
    text = "\n".join([lead, *(hits.hit(trial, TrialQuery()) for trial in shown)])
    found = counts.said(f"{count_of(total, 'trial')} found by id.")
    return Shown(text, [table], [*found, *map(registration.identity, shown)])


def _id_notes(asked: list[str], trials: list[Trial], missing: list[str]) -> list[str]:
    notes = [
        f"{alias} is an old id of [{trial.id}], which is the one to cite."
        for trial in trials
        for alias in trial.aliases
        if alias in asked
    ][:10]
    if unknown := [nct_id for nct_id in missing if is_nct_id(nct_id)]:
        notes.append(f"ClinicalTrials.gov has no record of {some(unknown, 300)}.")
    if malformed := [repr(text) for text in missing if not is_nct_id(text)]:
        notes.append(
            f"Not an NCT ID (NCT and eight digits): {some(malformed, 300)}. "
            "A trial's name goes in `names`."
        )
    return notes


def _result_set(trials: list[Trial], context: Context) -> ResultSet | None:
    """Reading up on trials that a search found must not shrink "all of them" to those few."""
    nct_ids = [trial.id for trial in trials]
    is_closer_look = len(nct_ids) <= MOST_READ and set(nct_ids) <= set(context.notes.retrieved)
    if not trials or (is_closer_look and context.notes.result_sets):
        return None
    return context.result_set(TrialQuery(nct_ids=nct_ids), len(nct_ids))
