"""`analyze_trials` with `evidence`: one outcome across trials, pooled if that is asked for."""

from collections.abc import Iterator, Sequence
from functools import cache

from clinagent.analysis.evidence import gathering, options
from clinagent.analysis.evidence.gathering import Evidence
from clinagent.analysis.evidence.request import DEATHS, HOW_TO_CHOOSE, SERIOUS, Request
from clinagent.analysis.evidence.wording import wording
from clinagent.analysis.loading import Loader, TooManyError
from clinagent.analysis.pooling.effects import NAMES
from clinagent.facts import counts
from clinagent.records.parts import Part
from clinagent.records.text import clip, count_of, first_few
from clinagent.records.trial import Trial
from clinagent.records.words import mentions
from clinagent.sources.query import ResultSet
from clinagent.tools.analyses import computed
from clinagent.tools.analyses.evidence import caveats, forest, lines, menu, scope, tables
from clinagent.tools.result import MAX_CHARACTERS, Standing, ToolResult, failure
from clinagent.tools.tool import Context

# Every trial's outcomes are compared with every other's, so all are held at once.
MOST_TRIALS = 500
ROOM_FOR_OPTIONS = 4_000
OPTIONS = "Options for trials that were left out:"

_TITLES = {DEATHS: "deaths, from tables of adverse events", SERIOUS: "serious adverse events"}


def run(result_set: ResultSet, request: Request, title: str, context: Context) -> ToolResult:
    loader = Loader(context.sources.registry, context.report)
    loaded = loader.load(result_set)
    ids = {trial.id for trial in loaded.trials}
    if strangers := request.choices.keys() - ids:
        problem = f"Not among these trials: {first_few(sorted(strangers))}."
        return failure(problem, "Choose only among them, or give them all as `nct_ids`.")
    evidence = _gather(loaded.trials, request, loader)
    cautions = caveats.caveats(evidence, request, scope.caveats(loaded, context.sources.registry))
    title = computed.without_foreign_ids(title or _title(evidence, request), ids)
    table = tables.table(f"evidence-{context.step}", title, evidence, cautions)
    said = [
        str(loaded),
        f"{count_of(len(evidence.rows), 'trial')} gave a row. {' '.join(cautions)}",
        *(f"Left out. {reason}" for reason in caveats.left_out(evidence)),
    ]
    result = ToolResult(
        text="\n".join([*said, f"[table: {table.name}] is attached, with all of the above."]),
        summary=f"Evidence from {len(evidence.rows):,} of {count_of(len(ids), 'trial')}.",
        retrieved=[*table.sources, *sorted(ids.difference(table.sources))][:MOST_TRIALS],
        tables=[table],
        coverage=[loaded.coverage, *loader.caveats],
        notices=cautions,
        facts=counts.said(*said),
        standing=_standing(evidence, request, ids),
    )
    if scope.names_a_dose(result_set.query):
        result = result.plus("Search again for the drug alone, and give the dose in `arms`.")
    if request.on_one_scale and evidence.estimated:
        name = f"forest-{context.step}"
        drawn = forest.chart(name, title, evidence, cautions, str(loaded.coverage))
        result = result.plus(f"So is [chart: {name}].", charts=[drawn])
    return _with_details(result, evidence, request)


def _title(evidence: Evidence, request: Request) -> str:
    """With the arms asked for, since a plot may be sent on by itself."""
    subject = _TITLES.get(request.words, clip(request.words, 80))
    drugs = [name for name in request.treatments if not mentions(request.arms, name)]
    given = ", ".join(filter(None, [clip(" or ".join(drugs), 50), clip(request.arms, 50)]))
    return f"{'Pooled' if evidence.pool else 'Evidence'}: {subject}{f' ({given})' * bool(given)}"


def _gather(trials: Sequence[Trial], request: Request, loader: Loader) -> Evidence:
    if (posted := sum(trial.has_results for trial in trials)) > MOST_TRIALS:
        raise TooManyError(posted, MOST_TRIALS, "trials with posted results")

    @cache
    def read(*parts: Part) -> list[Trial]:
        return list(loader.with_part(trials, Part.PROTOCOL, Part.RESULTS, *parts))

    chosen = (choice.option for choice in request.choices.values())
    is_of_harms = request.words in _TITLES or any(key[:1].isalpha() for key in chosen)
    full = read(Part.HARMS) if is_of_harms else read()
    proposals = gathering.propose(full, request.words, lambda: read(Part.HARMS))
    by_id = {trial.id: trial for trial in [*trials, *full]}
    return gathering.gather(list(by_id.values()), proposals, request)


def _standing(evidence: Evidence, request: Request, ids: set[str]) -> Standing:
    """A later table with one of these rows, or of these arms on this subject, corrects this one."""
    subject = " ".join(sorted(wording(request.words).core))
    about = {
        f"{row.found.trial.id} {row.found.arms.treated} {what}"
        for row in evidence.rows
        for what in (subject, row.found.option.key)
    }
    return Standing(about=frozenset(about or ids), covers=frozenset(about | ids))


def _with_details(result: ToolResult, evidence: Evidence, request: Request) -> ToolResult:
    """The pool, the rows and the options, as far as they fit."""
    if pooled := lines.of_pool(evidence):
        result = result.plus(lines.shown(pooled), facts=pooled)
    advice, menus = "\n".join(_advice(evidence, request)), menu.menus(evidence)
    kept_back = len(advice) + min(sum(map(len, menus)), ROOM_FOR_OPTIONS) + 300
    for number, row in enumerate(evidence.rows):
        facts = lines.of_row(row, evidence)
        option = row.found.option
        text = f"{lines.shown(facts)}\n  Option {option.key}. Arms: {menu.arms_of(option)}"
        if len(result.text) + len(text) + kept_back > MAX_CHARACTERS:
            result = result.plus(
                f"No room for {count_of(len(evidence.rows) - number, 'more row')}."
            )
            break
        result = result.plus(text, facts=facts)
    result = result.plus(advice)
    for number, text in enumerate(menus):
        if len(result.text) + len(text) + 150 > MAX_CHARACTERS:
            result = result.plus(
                f"No room for the options of {count_of(len(menus) - number, 'trial')}."
            )
            break
        result = result.plus(text if number else f"{OPTIONS}\n{text}")
    return result


def _advice(evidence: Evidence, request: Request) -> Iterator[str]:
    yield (
        "Check that each row is the outcome and the arms that were asked about. To change one, or "
        "to add a trial whose option truly is the same outcome, call again with `choose`. "
        f"{HOW_TO_CHOOSE}."
    )
    found = [row.found for row in evidence.rows]
    if not found:
        yield "Or call again with an option's own words as `evidence`."
    if request.words == DEATHS:
        posting = (o for each in found for o in options.outcomes(each.trial))
        if any(option.wording.core == wording("death").core for option in posting):
            yield (
                "These deaths are from safety tables. For an effect on mortality, call again with "
                "evidence='all-cause mortality': some post it as an outcome, the better source."
            )
    elif any(each.option.is_event for each in found):
        yield "Put 'serious' or 'non-serious' before the event's name to choose the table."
    elif any(each.counts and each.option.outcome for each in found):
        yield f"When you give a benefit, offer the harms beside it: evidence='{SERIOUS}'."
    if evidence.pool:
        yield "Give the pooled estimate with its model, the heterogeneity, and no pooled NNT."
        if any(each.reason == f"It gives no {NAMES['HR']}" for each in evidence.left_out):
            yield "measure='RR' may take in trials that post only counts."
