"""A trial's registered primary outcomes and enrolment, beside a paper's own words."""

from collections.abc import Sequence
from dataclasses import dataclass

from clinagent.answer import Coverage, Table
from clinagent.facts import Fact, counts, registration
from clinagent.records.article import Article
from clinagent.records.kinds import TRIAL
from clinagent.records.parts import Part
from clinagent.records.text import clip, count_of, first_few
from clinagent.records.trial import Trial
from clinagent.tools import papers
from clinagent.tools.full_text import SPARE, failures
from clinagent.tools.full_text.reported import Reported
from clinagent.tools.paging import Block, Section
from clinagent.tools.result import MAX_CHARACTERS, ToolResult, failure
from clinagent.tools.tool import Context

CURRENT_VERSION = (
    "Only the registry's current version was seen, not what was first registered: see the "
    "record's history. A difference may have an ordinary reason, such as an amendment."
)
_ADVICE = (
    "Code chose the paper's lines by their words: judge whether each is of this trial and this "
    "outcome. Say what agrees and what differs, quoting briefly. Make no accusation and guess no "
    "motive. Before saying that the paper lacks something, look for it with `find`. To compare "
    "figures, read the trial's posted results too. Code adds that only the registry's current "
    "version was seen."
)
_WHICH = "Give its trial in `nct_ids`."
MOST_ROWS = 8
LONGEST_QUOTE = 320


@dataclass(frozen=True)
class _Pair:
    item: str
    registered: str
    fact: Fact | None
    passages: Sequence[Fact]
    result: Sequence[Fact] = ()
    """The first of them that is in the paper's results, for an outcome."""


def compare(article: Article, nct_ids: Sequence[str], page: int, context: Context) -> ToolResult:
    text = context.sources.pmc.with_text(article)
    article = text.records[0]
    named = papers.trials_named(article)
    wanted = nct_ids or article.nct_ids or named
    if len(wanted) != 1:
        names = f"names {first_few(named, 8)}" if named else "names no trial"
        return failure(f"One trial is compared at a time, and {article.id} {names}.", _WHICH)
    found = context.sources.registry.lookup(wanted, [Part.PROTOCOL])
    if not found.records:
        return failure(f"{TRIAL.source} has no record of {wanted[0]}.", "Check the NCT ID.")
    trial = found.records[0]
    reported = Reported(article, (trial.id, *trial.aliases))
    pairs, remarks = _pairs(trial, reported), _remarks(trial, article, reported.subheading)
    table = _table([trial.id, article.id], pairs, remarks, f"registered-{context.step}")
    identity = registration.identity(trial)
    lead = [
        f"[{trial.id}] {clip(identity.body, 600)}",
        papers.heading(article),
        text.caveat,
        *remarks,
        f"Side by side, as [table: {table.name}]. {_ADVICE}",
    ]
    naming = [_Pair("Where it names the trial", "", None, reported.naming[:1])]
    blocks = _blocks([*naming, *pairs] if reported.naming else pairs)
    unfound = [
        f"{pair.item} ({pair.registered}): no passage was found in {article.id}."
        for pair in pairs
        if not pair.passages
    ]
    said = [identity, *counts.said(*remarks, *unfound)]
    section = Section("\n".join(filter(None, lead)), blocks, [table], said)
    shown = section.page(page, MAX_CHARACTERS - SPARE)
    registry = Coverage(source=TRIAL.source, as_of=found.as_of, caveat=found.caveat)
    return ToolResult(
        text=shown.text,
        summary=f"Set {trial.id}'s primary outcomes and enrolment beside {article.id}.",
        retrieved=[trial.id, *papers.retrieved_with([article])],
        read_from=papers.read_from([article], in_full=True),
        tables=[table],
        coverage=[registry, *failures([text])],
        facts=[*shown.facts, *counts.said(CURRENT_VERSION)],
        notices=[CURRENT_VERSION],
    )


def _pairs(trial: Trial, reported: Reported) -> list[_Pair]:
    primary = [outcome for outcome in trial.planned_outcomes if outcome.kind == "PRIMARY"]
    outcomes = [
        _Pair(
            "Primary outcome",
            outcome.title + (outcome.time_frame and f" ({outcome.time_frame})"),
            registration.planned_outcome(trial, outcome),
            passages,
            [line for line in passages if line in reported.results][:1],
        )
        for outcome, passages in zip(primary, map(reported.outcome, primary), strict=True)
    ]
    how_many = count_of(len(primary), "primary outcome")
    return [
        *outcomes,
        _Pair("What the paper calls primary", how_many, None, reported.called_primary),
        _Pair("Enrolment", trial.enrollment_text, None, reported.enrolment(trial.enrollment)),
    ]


def _remarks(trial: Trial, article: Article, subheading: str) -> list[str]:
    named = papers.trials_named(article)
    others = [i for i in named if i not in (trial.id, *trial.aliases)]
    what = "The paper" if article.full_text else "Only the abstract could be read. It"
    if len(others) == len(named):
        return [f"{what} does not name {trial.id}, and may be of another trial."]
    if subheading:
        return [
            f"It reports several trials, so these passages are only from “{subheading}”, and from "
            "the abstract, which may be of any of them."
        ]
    if others:
        return [f"{what} also names {first_few(others, 5)}, so a passage may be of another trial."]
    return [] if article.full_text else ["Only the abstract could be read."]


def _blocks(pairs: Sequence[_Pair]) -> list[Block]:
    blocks: list[Block] = []
    seen: set[Fact] = set()
    for pair in pairs:
        registered = pair.fact.words if pair.fact else pair.registered
        heading = f"## {pair.item}" + (registered and f". Registered: {registered}")
        lines = [
            f"- Paper, as above: {clip(line.words, 60)}"
            if line in seen
            else f"- Paper, {_place(line)}: {line.words}"
            for line in pair.passages
        ]
        seen.update(pair.passages)
        facts = [*filter(None, [pair.fact]), *pair.passages]
        blocks.append(Block(heading, lines or ["- No passage was found."], pair.item, facts=facts))
    return blocks


def _place(line: Fact) -> str:
    is_of_the_abstract = line.is_key
    return " > ".join(filter(None, ["Abstract" * is_of_the_abstract, line.heading])) or "Text"


def _quoted(line: Fact) -> str:
    return f"“{clip(line.words, LONGEST_QUOTE)}” ({_place(line)})"


def _reported(pair: _Pair) -> str:
    return " ".join(map(_quoted, dict.fromkeys([*pair.passages[:1], *pair.result]))) or "None found"


def _table(record_ids: list[str], pairs: list[_Pair], remarks: list[str], name: str) -> Table:
    trial, paper = record_ids

    def of(shown: Sequence[_Pair]) -> Table:
        note = [
            "Passages are the nearest by their words; the paper may say more elsewhere.",
            *remarks,
            CURRENT_VERSION,
            f"{len(pairs) - len(shown)} more primary outcomes are not shown." * (shown != pairs),
        ]
        return Table(
            name=name,
            title="Registered and reported",
            columns=["Item", f"Registered ({trial})", f"Reported ({paper})"],
            rows=[[pair.item, clip(pair.registered, 400), _reported(pair)] for pair in shown],
            note=" ".join(filter(None, note)),
            sources=record_ids,
        )

    table = of([*pairs[:-2][:MOST_ROWS], *pairs[-2:]])
    return table.model_copy(update={"in_full": [of(pairs)] * (len(table.rows) < len(pairs))})
