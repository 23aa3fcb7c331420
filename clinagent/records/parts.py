"""The parts in which a study record is fetched and cached, since a whole one can reach 1.5 MB."""

from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from typing import Any

from clinagent.records.results import Raw

Tree = dict[str, "Tree"]


class Part(StrEnum):
    CORE = "core"
    PROTOCOL = "protocol"
    SITES = "sites"
    RESULTS = "results"
    HARMS = "harms"


WHOLE = frozenset(Part)


def _under(module: str, names: str) -> list[str]:
    return [f"{module}.{name}" for name in names.split()]


_FIELDS = {
    Part.CORE: [
        *_under(
            "protocolSection.identificationModule",
            "nctId nctIdAliases briefTitle officialTitle acronym",
        ),
        *_under(
            "protocolSection.statusModule",
            "overallStatus lastKnownStatus whyStopped startDateStruct primaryCompletionDateStruct "
            "completionDateStruct studyFirstPostDateStruct resultsFirstPostDateStruct "
            "lastUpdatePostDateStruct",
        ),
        *_under("protocolSection.sponsorCollaboratorsModule", "leadSponsor collaborators.name"),
        *_under("protocolSection.designModule", "studyType phases designInfo enrollmentInfo"),
        *_under("protocolSection.armsInterventionsModule.interventions", "type name otherNames"),
        *_under(
            "protocolSection.eligibilityModule",
            "sex minimumAge maximumAge stdAges healthyVolunteers",
        ),
        "protocolSection.conditionsModule.conditions",
        "protocolSection.contactsLocationsModule.locations.country",
        "derivedSection.conditionBrowseModule.meshes.term",
        "derivedSection.interventionBrowseModule.meshes.term",
        "derivedSection.miscInfoModule.versionHolder",
        "hasResults",
    ],
    Part.PROTOCOL: [
        *_under(
            "protocolSection",
            "descriptionModule.briefSummary armsInterventionsModule outcomesModule "
            "eligibilityModule referencesModule.references",
        ),
        "documentSection.largeDocumentModule",
    ],
    Part.SITES: ["protocolSection.contactsLocationsModule"],
    Part.RESULTS: _under(
        "resultsSection",
        "outcomeMeasuresModule baselineCharacteristicsModule participantFlowModule "
        "moreInfoModule.limitationsAndCaveats",
    ),
    Part.HARMS: ["resultsSection.adverseEventsModule"],
}


def fields_of(parts: Iterable[Part]) -> list[str]:
    """The registry's `fields` for these parts, none of them inside another."""
    paths = [path for part in sorted(parts) for path in _FIELDS[part]]
    parents = tuple(f"{path}." for path in paths)
    return [path for path in paths if not path.startswith(parents)]


def cut(study: Raw, part: Part) -> Raw:
    """One part of a raw study."""
    piece: Raw = _keep(study, _tree(part))
    return piece


def join(core: Raw, others: Iterable[Raw]) -> Raw:
    """A raw study from its parts. Where two hold a module, the other has all that the core has."""
    study = dict(core)
    for piece in others:
        for section, modules in piece.items():
            study[section] = study.get(section, {}) | modules
    return study


@cache
def _tree(part: Part) -> Tree:
    tree: Tree = {}
    for path in _FIELDS[part]:
        node = tree
        for name in path.split("."):
            node = node.setdefault(name, {})
    return tree


def _keep(value: Any, tree: Tree) -> Any:
    if isinstance(value, list):
        return [_keep(item, tree) for item in value]
    kept = {}
    for name, branch in tree.items():
        if name in value:
            kept[name] = _keep(value[name], branch) if branch else value[name]
    return kept
