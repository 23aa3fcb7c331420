"""The `search_trials` tool: search the registry, or read trials by id or name."""

from dataclasses import replace
from datetime import date
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from clinagent.records import ids
from clinagent.records.text import clip
from clinagent.records.words import tokens
from clinagent.sources import spellings
from clinagent.sources.query import TrialQuery
from clinagent.sources.registry import IDS_PER_REQUEST
from clinagent.tools import drug_terms, hits, lookup, names
from clinagent.tools.result import ToolResult, failure
from clinagent.tools.sections import Name
from clinagent.tools.sections.focus import Focus
from clinagent.tools.tool import Arguments, Context, Tool

_SECTION_WORDS = {
    **dict.fromkeys(["outcomes", "outcome", "result", "efficacy"], "results"),
    **dict.fromkeys(["adverse_event", "harms", "safety", "side_effects", "aes"], "adverse_events"),
    **dict.fromkeys(["criteria", "inclusion", "exclusion"], "eligibility"),
    **dict.fromkeys(["locations", "contacts"], "sites"),
    **dict.fromkeys(["arms", "interventions", "doses", "dates", "documents"], "design"),
    **dict.fromkeys(["overview", "status", "sponsor"], "summary"),
    "participant_flow": "flow",
    "baseline_characteristics": "baseline",
}
# Of a trial that is being read, these pick out sites and do not filter trials.
_PLACE_FIELDS = ("place", "near")
_WORD_FIELDS = {"text", "title", "condition", "intervention", "outcome", "sponsor", "names"}


def _sections(text: str) -> list[str]:
    return [spellings.word(part, _SECTION_WORDS) for part in text.split(",")]


class SearchTrials(TrialQuery, Arguments):
    names: spellings.Terms = Field(
        [], max_length=lookup.MOST_READ, description="Up to 5 trial names or acronyms to look up."
    )
    sections: Annotated[list[Name], spellings.list_of(_sections)] = Field(
        [],
        description="What to read of up to 5 trials; default summary. design: arms, doses, planned "
        "outcomes, documents. results: outcomes by arm, analyses, limitations. adverse_events: "
        "deaths and events by arm. flow: who started, finished and left.",
    )
    find: spellings.Term = Field(
        None,
        description="Narrows the sections to an outcome, event or criterion, by one or two of its "
        "words. Commas separate alternatives. For sites use `place` or `near`.",
    )
    result_set: str = Field("", description="Search only within this one, such as list_1.")
    screen: bool = Field(
        False, description="Pre-screen this thread's patient against the matches. Ends your turn."
    )
    page: int = Field(1, ge=1, description="Of the matches, or of a long section.")

    @model_validator(mode="before")
    @classmethod
    def _ids_are_ids_wherever_given(cls, given: Any) -> Any:
        """The registry drops every filter from a search whose words are just ids."""
        if not isinstance(given, dict):
            return given
        misplaced = [
            name
            for name, value in given.items()
            if name in _WORD_FIELDS
            and ids.find_nct_ids(str(value))
            and not tokens(ids.without_ids(str(value)))
        ]
        if not misplaced:
            return given
        listed = given.get("nct_ids") or []
        found = ids.find_nct_ids(" ".join(str(given[name]) for name in misplaced))
        nct_ids = [*(listed if isinstance(listed, list) else [listed]), *found]
        return given | dict.fromkeys(misplaced) | {"nct_ids": nct_ids}

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if len(self.nct_ids) > IDS_PER_REQUEST:
            raise ValueError(f"Give at most {IDS_PER_REQUEST} `nct_ids` at a time")
        if self.result_set and (self.nct_ids or self.names):
            raise ValueError("`result_set` goes with filters, not with `nct_ids` or `names`")
        if self.class_members and not self.intervention:
            raise ValueError("`class_members` needs the name of their class as `intervention`")
        is_aimed = self.filters or self.names or self.result_set or self.screen
        if not is_aimed and self.sort == "relevance":
            raise ValueError("Give `nct_ids`, `names`, or at least one filter such as `condition`")
        return self


def run(arguments: SearchTrials, context: Context) -> ToolResult:
    if arguments.screen:
        # In a conversation, the loop hands such a call over before it gets here.
        return failure("A patient can be screened only in a conversation.", "Leave out `screen`.")
    query = drug_terms.expanded(arguments.without())
    if arguments.result_set:
        earlier = context.named(arguments.result_set)
        if earlier is None:
            known = ", ".join(found.name for found in context.notes.result_sets)
            return failure(
                f"There is no result set named {clip(arguments.result_set, 60)!r}.",
                f"Use one of: {known}." if known else "Leave out `result_set`.",
            )
        try:
            query = query.within(earlier.query)
        except ValueError as shared:
            return failure(
                f"{earlier.name} already has that filter ({shared}).",
                "Give all the filters that you want, without that `result_set`.",
            )
    if drug_terms.is_too_long(query):
        return failure("That is too many drugs for one search.", "Search for each class in turn.")
    return _answer(_still_to_finish(query), arguments, context)


def _answer(query: TrialQuery, arguments: SearchTrials, context: Context) -> ToolResult:
    sections, page = _wanted_sections(arguments), arguments.page
    focus = Focus(arguments.find, query.place, query.city)
    registry = context.sources.registry
    is_narrowing = arguments.result_set and query.without("nct_ids").filters
    if arguments.names or (_is_lookup(query, sections) and not is_narrowing):
        narrowing = query.without(*_PLACE_FIELDS)
        namings = [names.resolve(name, narrowing, registry) for name in arguments.names]
        return lookup.lookup(query.nct_ids, namings, sections, focus, page, context)
    if not sections:
        return hits.search(query, page, context)
    # Models often give a trial's name as `title`.
    if query.title and (naming := names.resolve(query.title, query, registry)).chosen:
        return lookup.lookup([], [naming], sections, focus, page, context)
    return _search_and_read(query, sections, focus, page, context)


def _still_to_finish(query: TrialQuery) -> TrialQuery:
    has_dates = query.primary_completion_from or query.primary_completion_to
    if query.sort == "finishing_soonest" and not has_dates:
        # Otherwise the list would open with trials that finished decades ago.
        return query.model_copy(update={"primary_completion_from": f"{date.today():%Y-%m}"})
    return query


def _wanted_sections(arguments: SearchTrials) -> list[Name]:
    """A place beside a few named trials asks for their sites there."""
    is_few = 0 < len(arguments.nct_ids) + len(arguments.names) <= lookup.MOST_READ
    if not arguments.sections and is_few and (arguments.place or arguments.near):
        return ["sites"]
    return arguments.sections


def _is_lookup(query: TrialQuery, sections: list[Name]) -> bool:
    """Whether the trials given by id are to be read, and not searched among."""
    if not query.nct_ids or (query.sort != "relevance" and len(query.nct_ids) > lookup.MOST_READ):
        return False
    if not sections:
        return not query.without("nct_ids").filters
    return len(query.nct_ids) == 1 or not query.without("nct_ids", *_PLACE_FIELDS).filters


def _search_and_read(
    query: TrialQuery, sections: list[Name], focus: Focus, page: int, context: Context
) -> ToolResult:
    """Read the matches at once if they are few, which saves the model a call."""
    listed = hits.search(query, 1, context)
    matches = listed.retrieved
    if not matches:
        return listed
    if len(matches) > min(lookup.MOST_READ, lookup.MOST_SECTIONS // len(sections)):
        advice = "Too many to read: ask for `sections` with the `nct_ids` of those you need."
        return hits.search(query, page, context).plus(advice)
    lead = f"{listed.summary} Filters: {query}."
    read = lookup.lookup(matches, [], sections, focus, page, context, lead)
    return replace(
        read,
        summary=listed.summary,
        coverage=listed.coverage + [found for found in read.coverage if found.caveat],
        result_set=listed.result_set,
    )


TOOL = Tool(
    "search_trials",
    "Search ClinicalTrials.gov with filters, which gives the exact number of matches and ten of "
    "them; or read trials by `nct_ids` or `names`, choosing `sections`. Two to five trials are "
    "also compared. Filters are plain phrases: operators such as OR have no effect in them.",
    SearchTrials,
    run,
)
