"""What kind of study a paper reports, by PubMed's publication types."""

from collections.abc import Collection

from clinagent.records.words import has_phrase

PROTOCOL_TYPE = "Clinical Trial Protocol"
PROTOCOL = "Protocol"
NOT_STATED = "Not stated"

STRONGEST = {
    "Guideline": ("Practice Guideline", "Guideline"),
    "Systematic review": ("Systematic Review", "Meta-Analysis", "Network Meta-Analysis"),
    "Randomised trial": ("Randomized Controlled Trial",),
}
# A paper has the first design that one of its types fits. A protocol is often typed as a trial too.
_DESIGNS = {
    "Notice": ("Retraction Notice", "Retraction of Publication", "Published Erratum"),
    PROTOCOL: (PROTOCOL_TYPE,),
    "Guideline": STRONGEST["Guideline"],
    "Systematic review": ("Systematic Review",),
    "Meta-analysis": ("Meta-Analysis", "Network Meta-Analysis"),
    "Randomised trial": STRONGEST["Randomised trial"],
    "Clinical trial": ("Clinical Trial", "Controlled Clinical Trial", "Pragmatic Clinical Trial"),
    "Observational study": ("Observational Study",),
    "Case report": ("Case Reports",),
    "Review": ("Review", "Scoping Review"),
    "Comment": ("Editorial", "Comment", "Letter", "News"),
    "Preprint": ("Preprint",),
}
# The type for protocols dates from 2019, and a new paper has no types for some weeks.
_TITLES_OF_PROTOCOLS = (
    "study protocol",
    "protocol for a",
    "protocol of a",
    "rationale and design",
    "design and rationale",
)


def design_of(types: Collection[str], title: str) -> str:
    general = {name.partition(", Phase")[0] for name in types}
    design = next((d for d, names in _DESIGNS.items() if general.intersection(names)), NOT_STATED)
    is_by_title = any(has_phrase(title, phrase) for phrase in _TITLES_OF_PROTOCOLS)
    is_by_title &= not has_phrase(title, "results")
    return PROTOCOL if is_by_title and design not in ("Notice", "Comment") else design
