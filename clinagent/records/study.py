"""The registry's JSON for a study, parsed into a `Trial`."""

import re
from datetime import date

import orjson

from clinagent.records.criteria import parse_criteria
from clinagent.records.deferred import Deferred
from clinagent.records.harms import parse_harms
from clinagent.records.results import Raw, parse_results
from clinagent.records.text import line
from clinagent.records.trial import (
    Arm,
    Design,
    Document,
    Intervention,
    Official,
    PlannedOutcome,
    Reference,
    Site,
    Trial,
    TrialDate,
)
from clinagent.records.vocabulary import label

# The registry writes 99999999 when a sponsor gave no enrollment.
UNKNOWN_ENROLLMENT = 99_999_999


def parse_trial(study: Raw) -> Trial:
    protocol = study["protocolSection"]
    names = protocol["identificationModule"]
    status = protocol.get("statusModule", {})
    design = protocol.get("designModule", {})
    enrollment = design.get("enrollmentInfo", {})
    sponsors = protocol.get("sponsorCollaboratorsModule", {})
    treatment = protocol.get("armsInterventionsModule", {})
    eligibility = protocol.get("eligibilityModule", {})
    places = protocol.get("contactsLocationsModule", {})
    locations = places.get("locations", [])
    derived = study.get("derivedSection", {})
    posted = study.get("resultsSection", {})
    processed = derived.get("miscInfoModule", {}).get("versionHolder")
    documents = study.get("documentSection", {}).get("largeDocumentModule", {}).get("largeDocs", [])
    harms = posted.get("adverseEventsModule")
    results = {name: module for name, module in posted.items() if name != "adverseEventsModule"}
    # The core holds each location's country alone, which does not make a site.
    sites = [raw for raw in locations if len(raw) > ("country" in raw)]
    return Trial(
        id=names["nctId"],
        aliases=tuple(names.get("nctIdAliases", [])),
        title=line(names.get("briefTitle") or names.get("officialTitle")) or "Untitled",
        official_title=line(names.get("officialTitle")),
        acronym=line(names.get("acronym")),
        status=status.get("overallStatus", ""),
        last_known_status=status.get("lastKnownStatus", ""),
        why_stopped=line(status.get("whyStopped")),
        study_type=design.get("studyType", ""),
        phases=tuple(design.get("phases", [])),
        design=_design(design.get("designInfo", {})),
        enrollment=None
        if enrollment.get("count") == UNKNOWN_ENROLLMENT
        else enrollment.get("count"),
        enrollment_basis=enrollment.get("type", "").lower(),
        sponsor=line(sponsors.get("leadSponsor", {}).get("name")),
        sponsor_class=sponsors.get("leadSponsor", {}).get("class", ""),
        collaborators=tuple(line(raw.get("name")) for raw in sponsors.get("collaborators", [])),
        conditions=tuple(map(line, protocol.get("conditionsModule", {}).get("conditions", []))),
        mesh_terms=tuple(
            mesh.get("term", "")
            for module in ("conditionBrowseModule", "interventionBrowseModule")
            for mesh in derived.get(module, {}).get("meshes", [])
        ),
        interventions=tuple(map(_intervention, treatment.get("interventions", []))),
        countries=tuple(dict.fromkeys(raw["country"] for raw in locations if raw.get("country"))),
        site_count=len(locations),
        sex=eligibility.get("sex", ""),
        minimum_age=eligibility.get("minimumAge", ""),
        maximum_age=eligibility.get("maximumAge", ""),
        age_groups=tuple(eligibility.get("stdAges", [])),
        healthy_volunteers=eligibility.get("healthyVolunteers"),
        start=_date(status.get("startDateStruct")),
        primary_completion=_date(status.get("primaryCompletionDateStruct")),
        completion=_date(status.get("completionDateStruct")),
        first_posted=_date(status.get("studyFirstPostDateStruct")),
        results_posted=_date(status.get("resultsFirstPostDateStruct")),
        last_updated=_date(status.get("lastUpdatePostDateStruct")),
        has_results=bool(study.get("hasResults") or any(posted.values())),
        data_date=date.fromisoformat(processed[:10]) if processed else None,
        summary=line(protocol.get("descriptionModule", {}).get("briefSummary")),
        arms=tuple(map(_arm, treatment.get("armGroups", []))),
        planned_outcomes=_planned_outcomes(protocol.get("outcomesModule", {})),
        population=line(eligibility.get("studyPopulation")),
        criteria=parse_criteria(eligibility.get("eligibilityCriteria")),
        references=tuple(
            map(_reference, protocol.get("referencesModule", {}).get("references", []))
        ),
        documents=tuple(Document(line(raw.get("label")), raw.get("date", "")) for raw in documents),
        _sites=Deferred(_sites, sites) if sites else None,
        contacts=tuple(map(_contact, places.get("centralContacts", []))),
        officials=tuple(map(_contact, places.get("overallOfficials", []))),
        investigators=tuple(
            Official(line(raw.get("name")), raw.get("role", ""), line(raw.get("affiliation")))
            for raw in places.get("overallOfficials", [])
            if raw.get("role") != "STUDY_DIRECTOR"
        ),
        _results=Deferred(parse_results, results) if results else None,
        _harms=Deferred(parse_harms, harms) if harms else None,
    )


def parse_alike(studies: list[Raw]) -> dict[str, Trial]:
    """Studies of a few fields, by id. Those that differ in nothing else share one `Trial`."""
    trials, parsed = {}, {}
    for raw in studies:
        nct_id = id_of(raw)
        rest = orjson.dumps(raw).replace(nct_id.encode(), b"")
        if rest not in parsed:
            parsed[rest] = parse_trial(raw)
        trials[nct_id] = parsed[rest]
    return trials


def id_of(study: Raw) -> str:
    nct_id: str = study["protocolSection"]["identificationModule"]["nctId"]
    return nct_id


def aliases_of(study: Raw) -> list[str]:
    return list(study["protocolSection"]["identificationModule"].get("nctIdAliases", []))


def version_of(study: Raw) -> str:
    """The date of the sponsor's last update, which orders two copies of a study."""
    status = study["protocolSection"].get("statusModule", {})
    return str(status.get("lastUpdatePostDateStruct", {}).get("date", ""))


def is_whole(study: Raw) -> bool:
    """False for a study that was downloaded with only some of its fields."""
    modules = {"sponsorCollaboratorsModule", "designModule", "eligibilityModule"}
    lacks_results = study.get("hasResults") and "resultsSection" not in study
    is_described = modules <= study["protocolSection"].keys() and "hasResults" in study
    return bool(version_of(study)) and is_described and not lacks_results


def _date(raw: Raw | None) -> TrialDate | None:
    if raw and re.fullmatch(r"\d{4}(-\d\d){0,2}", raw.get("date", "")):
        return TrialDate(raw["date"], raw.get("type", "").lower())
    return None


def _design(raw: Raw) -> Design:
    masking = raw.get("maskingInfo", {})
    return Design(
        allocation=raw.get("allocation", ""),
        model=raw.get("interventionModel") or raw.get("observationalModel", ""),
        masking=masking.get("masking", ""),
        masked=tuple(masking.get("whoMasked", [])),
        purpose=raw.get("primaryPurpose", ""),
        time_perspective=raw.get("timePerspective", ""),
    )


def _intervention(raw: Raw) -> Intervention:
    return Intervention(
        name=line(raw.get("name")),
        kind=raw.get("type", ""),
        other_names=tuple(map(line, raw.get("otherNames", []))),
        description=line(raw.get("description")),
    )


def _arm(raw: Raw) -> Arm:
    return Arm(
        title=line(raw.get("label")),
        kind=raw.get("type", ""),
        description=line(raw.get("description")),
        interventions=tuple(map(line, raw.get("interventionNames", []))),
    )


def _planned_outcomes(module: Raw) -> tuple[PlannedOutcome, ...]:
    return tuple(
        PlannedOutcome(
            kind.upper(),
            line(raw.get("measure")),
            line(raw.get("timeFrame")),
            line(raw.get("description")),
        )
        for kind in ("primary", "secondary", "other")
        for raw in module.get(f"{kind}Outcomes", [])
    )


def _reference(raw: Raw) -> Reference:
    pmid = str(raw.get("pmid", ""))
    return Reference(
        pmid=str(int(pmid)) if pmid.isdecimal() else "",
        citation=line(raw.get("citation")),
        kind=raw.get("type", ""),
        retracted=bool(raw.get("retractions")),
    )


def _sites(locations: list[Raw]) -> tuple[Site, ...]:
    return tuple(map(_site, locations))


def _site(raw: Raw) -> Site:
    point = raw.get("geoPoint", {})
    return Site(
        facility=line(raw.get("facility")),
        city=line(raw.get("city")),
        state=line(raw.get("state")),
        country=raw.get("country", ""),
        postcode=raw.get("zip", ""),
        status=raw.get("status", ""),
        position=(point["lat"], point["lon"]) if {"lat", "lon"} <= point.keys() else None,
        contacts=tuple(map(_contact, raw.get("contacts", []))),
    )


def _contact(raw: Raw) -> str:
    role = "" if raw.get("role") == "CONTACT" else label(raw.get("role", "")).lower()
    phone = " ext. ".join(filter(None, (raw.get("phone"), raw.get("phoneExt"))))
    details = (raw.get("name"), role, raw.get("affiliation"), phone, raw.get("email"))
    return ", ".join(filter(None, map(line, details)))
