"""The `search_fda` tool: a drug's US label by section, and its approvals."""

from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from clinagent.answer import Coverage
from clinagent.facts import counts, labels
from clinagent.records import ids
from clinagent.records.application import Application
from clinagent.records.kinds import APPLICATION, LABEL
from clinagent.records.label import NAMING_TRIALS, Label, SectionName
from clinagent.records.text import count_of, some
from clinagent.sources import SourceError, spellings
from clinagent.sources.fda import Fda
from clinagent.sources.fda.choice import Fit, Wanted, listings, searchable
from clinagent.sources.fda.labels import Choice
from clinagent.sources.fda.service import TURNED_OFF
from clinagent.tools.fda import approvals, products, sections
from clinagent.tools.paging import Section, Shown, fair_shares
from clinagent.tools.result import MAX_CHARACTERS, ToolResult, failure
from clinagent.tools.sections.focus import Focus
from clinagent.tools.tool import Arguments, Context, Tool

Name = Literal[SectionName, "approvals"]

USUAL: list[Name] = ["indications", "boxed_warning", "approvals"]
MOST_SECTIONS = 5
LONGEST_NAME = 200
# What each other section keeps, however long the boxed warning is.
LEAST_SHARE = 1_000

_WORDS = {
    **dict.fromkeys(["indication", "indications_and_usage", "uses"], "indications"),
    **dict.fromkeys(["boxed_warnings", "black_box_warning"], "boxed_warning"),
    **dict.fromkeys(["warnings_and_precautions", "warnings_and_cautions"], "warnings"),
    **dict.fromkeys(["dose", "doses", "dosing", "dosage_and_administration"], "dosage"),
    **dict.fromkeys(["adverse_events", "side_effects"], "adverse_reactions"),
    **dict.fromkeys(["populations", "use_in_specific_populations"], "special_populations"),
    **dict.fromkeys(["studies", "trials", "clinical_trials"], "clinical_studies"),
    "drug_interactions": "interactions",
    "approval": "approvals",
}


class SearchFda(Arguments):
    drug: str = Field(
        "", max_length=LONGEST_NAME, description="Brand, generic name, A/B, or a label's id."
    )
    nct_id: str = Field("", description="What a label says of this trial.")
    sections: Annotated[
        list[Name], spellings.list_of(lambda text: [spellings.word(text, _WORDS)])
    ] = Field([], description="Default: indications, boxed_warning, approvals, trials named.")
    find: str = Field("", max_length=200, description="Words to look for; commas mean or.")
    page: int = Field(1, ge=1)

    @model_validator(mode="before")
    @classmethod
    def _trial_as_drug(cls, given: object) -> object:
        if isinstance(given, dict) and ids.find_nct_ids(str(given.get("drug"))):
            return given | {"drug": "", "nct_id": given["drug"]}
        return given

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if self.nct_id and not ids.find_nct_ids(self.nct_id):
            raise ValueError("`nct_id` should be NCT and eight digits")
        if not self.nct_id and not Wanted.named(self.drug).ingredients:
            raise ValueError("Give `drug`, by its name in English, or `nct_id`")
        if len(self.sections) > MOST_SECTIONS:
            raise ValueError(f"Ask for at most {MOST_SECTIONS} sections in a call")
        return self

    @property
    def trial(self) -> str:
        return "".join(ids.find_nct_ids(self.nct_id)[:1])

    @property
    def names(self) -> list[Name]:
        if self.sections:
            return self.sections
        return ["indications", "clinical_studies"] if self.trial else USUAL


def run(arguments: SearchFda, context: Context) -> ToolResult:
    fda = context.sources.fda
    if not fda.is_on:
        return failure(TURNED_OFF, "Tell the asker so.")
    name = _name_meant(arguments.drug, fda)
    result = ToolResult("", "")
    chosen = None
    if arguments.names != ["approvals"] or not _is_a_name(name):
        chosen = _choose(name, arguments.trial, fda)
        result = replace(result, coverage=[_coverage(chosen, name, arguments.trial)])
    label = chosen.label if chosen else None
    parts: dict[str, Section] = {}
    applications: list[Application] = []
    if "approvals" in arguments.names and (label or _is_a_name(name)):
        asked = ids.find_ids(arguments.drug)
        applications, parts["approvals"], covered = _approvals(name, asked, chosen, context)
        result = replace(result, coverage=[*result.coverage, covered])
    if chosen:
        result = _introduced(result, chosen, name, arguments.trial, applications)
    if label:
        parts = _sections(label, arguments) | parts
    text, tables, facts = _page(parts, arguments.page, MAX_CHARACTERS - len(result.text))
    named = [i for fact in facts for i in (fact.record, *ids.find_nct_ids(fact.body)) if i]
    listed = [record_id for table in tables for record_id in table.sources]
    found = [
        label and f"Read the label for {label.name}.",
        chosen and not label and "No label found.",
        "approvals" in parts and f"{count_of(len(applications), 'application')}.",
    ]
    return replace(
        result,
        text=f"{result.text}\n{text}".strip(),
        summary=" ".join(str(part) for part in found if part),
        retrieved=list(dict.fromkeys([*result.retrieved, *named, *listed])),
        tables=tables,
        facts=[*result.facts, *facts],
        notices=result.notices + _unapproved(parts, applications),
    )


def _name_meant(drug: str, fda: Fda) -> str:
    """An application's id, or its bare number such as NDA215341, stands for its product."""
    keys = APPLICATION.keys_among(ids.find_ids(f"[{drug.strip()}]"))[:1]
    found = fda.applications.read(keys).records
    return next((brand for each in found for brand in each.brands), drug)


def _is_a_name(drug: str) -> bool:
    return bool(drug) and not ids.find_ids(drug)


def _choose(name: str, nct_id: str, fda: Fda) -> Choice:
    if _is_a_name(name):
        return fda.labels.of_drug(Wanted.named(name))
    if not name:
        return fda.labels.naming(nct_id)
    found = fda.labels.read(LABEL.keys_among(ids.find_ids(name))[:1])
    return Choice(next(iter(found.records), None), as_of=found.as_of, caveat=found.caveat)


def _coverage(chosen: Choice, name: str, nct_id: str) -> Coverage:
    looked_up = Coverage(source=LABEL.source, as_of=chosen.as_of, caveat=chosen.caveat)
    if name and not _is_a_name(name):
        return looked_up
    filters = f"labels for {name}" if name else f"labels that name {nct_id}"
    counted = {"filters": filters, "seen": int(chosen.label is not None), "total": chosen.total}
    return looked_up.model_copy(update={**counted, "sent": chosen.sent})


def _approvals(
    name: str, asked: list[str], chosen: Choice | None, context: Context
) -> tuple[list[Application], Section, Coverage]:
    label = chosen.label if chosen else None
    wanted = Wanted.named(name if _is_a_name(name) or not label else label.name)
    if label and chosen and chosen.fit == Fit.BRAND and label.is_listed:
        wanted = Wanted(searchable(label.name), listings(label)[0], is_a_brand=True)
    try:
        found = context.sources.fda.applications.of_drug(wanted)
    except SourceError as error:
        if label is None:
            raise
        problem = f"Approvals could not be read: {error}"
        said = Section(f"\n## Approvals\n{problem}", facts=counts.said(problem))
        return [], said, Coverage(source=LABEL.source, caveat=problem)
    history = approvals.history(found.records, wanted, asked)
    covered = Coverage(
        source=LABEL.source,
        filters=f"{count_of(found.total, 'application')} for {wanted.name}",
        as_of=found.as_of,
        caveat=found.caveat,
        sent=found.sent,
    )
    section = approvals.section(history, wanted.name, f"approvals-{context.step}")
    return found.records, section, covered


def _introduced(
    result: ToolResult, chosen: Choice, name: str, nct_id: str, approved: list[Application]
) -> ToolResult:
    label = chosen.label
    if name:
        cautions = products.cautions(chosen, name, approved)
    elif label:
        others = some((e.name for e in chosen.others if e.name != label.name), 240)
        cautions = [products.standing(label), others and f"Other labels name it too: {others}."]
    else:
        cautions = [products.NO_LABEL_NAMES.format(nct_id)]
    if label and nct_id and nct_id not in label.nct_ids:
        cautions.append(f"The label for {label.name} does not give the id {nct_id}.")
    notices = list(filter(None, cautions))
    facts = counts.said(*notices)
    if label is None:
        advice = "Try the generic name, or another brand." if name else "Try its `drug`."
        text = "\n".join(filter(None, [*notices, chosen.caveat, advice]))
        return replace(result, text=text, facts=facts, notices=notices)
    own = [labels.identity(label), labels.boxed(label)]
    routes = products.by_other_routes(chosen)
    lines = [
        f"[{label.id}] {own[0].text}. {own[1].text}",
        *notices,
        *(f"By another route: [{each.id}] {each.product}" for each in routes),
        chosen.caveat,
    ]
    return replace(
        result,
        text="\n".join(filter(None, lines)),
        retrieved=[each.id for each in [label, *routes]],
        facts=[*own, *facts],
        notices=notices,
    )


def _sections(label: Label, arguments: SearchFda) -> dict[str, Section]:
    focus = Focus(find=arguments.find or None)
    names = arguments.names
    if arguments.trial and not arguments.sections and arguments.trial in label.nct_ids:
        # A trial in children, or of safety, is often described outside the clinical studies.
        names = [
            "indications",
            *(n for n in NAMING_TRIALS if arguments.trial in label.trials_in(n)),
        ]
    parts: dict[str, Section] = {
        name: sections.section(label, name, focus, arguments.trial)
        for name in names
        if name != "approvals"
    }
    if not arguments.sections and not arguments.trial:
        parts["trials"] = sections.trials(label)
    return parts


def _page(parts: dict[str, Section], page: int, budget: int) -> Shown:
    """The boxed warning takes its room first, and is whole on every page."""
    # Rounded, so that a slightly different preface in the next call does not move the page breaks.
    room = budget - 60 * len(parts)
    room -= room % 500
    others = {name: part for name, part in parts.items() if name != "boxed_warning"}
    boxed = parts["boxed_warning"].size if "boxed_warning" in parts else 0
    taken = min(boxed, room - LEAST_SHARE * len(others))
    shares = fair_shares([part.size for part in others.values()], room - taken)
    share_of = {"boxed_warning": taken, **dict(zip(others, shares, strict=True))}
    pages = [
        part.page(1 if name == "boxed_warning" and taken == boxed else page, share_of[name])
        for name, part in parts.items()
    ]
    return Shown(
        "\n".join(each.text for each in pages),
        [table for each in pages for table in each.tables],
        [fact for each in pages for fact in each.facts],
    )


def _unapproved(parts: dict[str, Section], applications: list[Application]) -> list[str]:
    """That no approval was found, or why none could be read."""
    if "approvals" not in parts or any(each.approved for each in applications):
        return []
    return [fact.text for fact in parts["approvals"].facts[:1]]


TOOL = Tool(
    "search_fda",
    "A drug's US (FDA) label by section, its approval dates, and the trials that it names. "
    "Cite whole ids. Code adds the notes on a label, and FDA's caveats, to your answer.",
    SearchFda,
    run,
)
