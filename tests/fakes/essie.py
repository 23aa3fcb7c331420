"""The registry's query language, Essie, compiled to a test on a raw study."""

import math
import re
from functools import lru_cache

from tests.fakes.server import Refusal

_IDS = "protocolSection.identificationModule."
_STATUS = "protocolSection.statusModule."
_DESIGN = "protocolSection.designModule."
_SPONSORS = "protocolSection.sponsorCollaboratorsModule."
_ARMS = "protocolSection.armsInterventionsModule."
_WHO = "protocolSection.eligibilityModule."
_SITES = "protocolSection.contactsLocationsModule.locations"

AREAS = {
    "NCTId": ("text", _IDS + "nctId"),
    "NCTIdAlias": ("text", _IDS + "nctIdAliases"),
    "OrgStudyId": ("text", _IDS + "orgStudyIdInfo.id"),
    "Acronym": ("text", _IDS + "acronym"),
    "BriefTitle": ("text", _IDS + "briefTitle"),
    "OfficialTitle": ("text", _IDS + "officialTitle"),
    "BriefSummary": ("text", "protocolSection.descriptionModule.briefSummary"),
    "Condition": ("text", "protocolSection.conditionsModule.conditions"),
    "Keyword": ("text", "protocolSection.conditionsModule.keywords"),
    "ConditionMeshTerm": ("text", "derivedSection.conditionBrowseModule.meshes.term"),
    "ConditionAncestorTerm": ("text", "derivedSection.conditionBrowseModule.ancestors.term"),
    "InterventionName": ("text", _ARMS + "interventions.name"),
    "InterventionOtherName": ("text", _ARMS + "interventions.otherNames"),
    "InterventionType": ("enum", _ARMS + "interventions.type"),
    "ArmGroupLabel": ("text", _ARMS + "armGroups.label"),
    "PrimaryOutcomeMeasure": ("text", "protocolSection.outcomesModule.primaryOutcomes.measure"),
    "SecondaryOutcomeMeasure": ("text", "protocolSection.outcomesModule.secondaryOutcomes.measure"),
    "LeadSponsorName": ("text", _SPONSORS + "leadSponsor.name"),
    "LeadSponsorClass": ("enum", _SPONSORS + "leadSponsor.class"),
    "CollaboratorName": ("text", _SPONSORS + "collaborators.name"),
    "OverallStatus": ("enum", _STATUS + "overallStatus"),
    "Phase": ("enum", _DESIGN + "phases"),
    "StudyType": ("enum", _DESIGN + "studyType"),
    "DesignAllocation": ("enum", _DESIGN + "designInfo.allocation"),
    "DesignMasking": ("enum", _DESIGN + "designInfo.maskingInfo.masking"),
    "ArmGroupType": ("enum", _ARMS + "armGroups.type"),
    "EnrollmentCount": ("number", _DESIGN + "enrollmentInfo.count"),
    "EnrollmentType": ("enum", _DESIGN + "enrollmentInfo.type"),
    "VersionHolder": ("date", "derivedSection.miscInfoModule.versionHolder"),
    "HasResults": ("enum", "hasResults"),
    "StartDate": ("date", _STATUS + "startDateStruct.date"),
    "PrimaryCompletionDate": ("date", _STATUS + "primaryCompletionDateStruct.date"),
    "CompletionDate": ("date", _STATUS + "completionDateStruct.date"),
    "StudyFirstPostDate": ("date", _STATUS + "studyFirstPostDateStruct.date"),
    "ResultsFirstPostDate": ("date", _STATUS + "resultsFirstPostDateStruct.date"),
    "LastUpdatePostDate": ("date", _STATUS + "lastUpdatePostDateStruct.date"),
    "EligibilityCriteria": ("text", _WHO + "eligibilityCriteria"),
    "HealthyVolunteers": ("enum", _WHO + "healthyVolunteers"),
    "MinimumAge": ("age", _WHO + "minimumAge"),
    "MaximumAge": ("age", _WHO + "maximumAge"),
    "StdAge": ("enum", _WHO + "stdAges"),
    "Sex": ("enum", _WHO + "sex"),
    "ReferencePMID": ("text", "protocolSection.referencesModule.references.pmid"),
    "LocationFacility": ("text", _SITES + ".facility"),
    "LocationCity": ("text", _SITES + ".city"),
    "LocationState": ("text", _SITES + ".state"),
    "LocationZip": ("text", _SITES + ".zip"),
    "LocationCountry": ("text", _SITES + ".country"),
    "LocationStatus": ("enum", _SITES + ".status"),
    "LocationGeoPoint": ("point", _SITES + ".geoPoint"),
}

_OPERATOR = r"(?:AREA|SEARCH|RANGE|DISTANCE|EXPANSION|COVERAGE)\[[^\[\]]*\]"
_TOKEN = re.compile(rf'{_OPERATOR}|"(?:\\.|[^"\\])*"|[^\s()\[\]",]+|\S')
_DAYS = {"year": 365.25, "month": 30.4375, "week": 7, "day": 1, "hour": 1 / 24, "minute": 1 / 1440}
_MODIFIERS = {
    "EXPANSION": ("None", "Term", "Concept", "Relaxation", "Lossy"),
    "COVERAGE": ("FullMatch", "StartsWith", "EndsWith", "Contains"),
}


def values(study, area):
    """Every value that the study has in the area."""
    return _at(study, AREAS[area][1])


def comparable(area, value):
    """A date, age or number in a form that orders. A partial date is its first day."""
    kind, text = AREAS[area][0], str(value).strip().lower()
    if kind == "date" and re.fullmatch(r"\d{4}(-\d\d){0,2}", text):
        return (text + "-01-01")[:10]
    if kind == "age" and (age := re.fullmatch(rf"([\d.]+) ?({'|'.join(_DAYS)})s?", text)):
        return float(age[1]) * _DAYS[age[2]]
    if kind == "number":
        return int(text)
    raise ValueError(f"{value!r} has no order in {area}")


@lru_cache(maxsize=100_000)
def words(text):
    """Lower-case words without plurals, spaced so that `in` finds a phrase."""
    found = re.findall(r"[^\W_]+", text.lower())
    return f" {' '.join(word.removesuffix('s') or word for word in found)} "


def within(lat, lon, radius):
    """A test for a study with a site inside the circle."""
    size = re.fullmatch(r"([\d.]+)(mi|km)?", radius.strip())
    miles = float(size[1]) / (1.609344 if size[2] == "km" else 1) if size else 0
    if not 1 <= miles <= 500:
        raise ValueError("the radius should be from 1 to 500 miles")
    centre = _on_sphere(float(lat), float(lon))
    return lambda study: any(
        2 * 3958.8 * math.asin(math.dist(centre, _on_sphere(p["lat"], p["lon"])) / 2) <= miles
        for p in values(study, "LocationGeoPoint")
    )


def compile_query(text, areas, name):
    """A test for the expression, whose bare terms are looked for in `areas`."""
    parser = _Parser(_TOKEN.findall(text))
    try:
        test = parser.any_of(areas, "Contains")
        if parser.tokens:
            raise ValueError(f"extraneous input {parser.tokens[0]!r}")
    except ValueError as error:
        raise Refusal(f"Error parsing query in {name}: {error}") from None
    return test


class _Parser:
    def __init__(self, tokens):
        self.tokens = tokens

    def accept(self, *wanted):
        return self.tokens and self.tokens[0] in wanted and self.tokens.pop(0)

    def any_of(self, areas, coverage):
        tests = [self.all_of(areas, coverage)]
        while self.accept("OR"):
            tests.append(self.all_of(areas, coverage))
        return lambda study: any(test(study) for test in tests)

    def all_of(self, areas, coverage):
        tests = [self.operand(areas, coverage)]
        while self.tokens and self.tokens[0] not in ("OR", ")"):
            self.accept("AND", ",")
            tests.append(self.operand(areas, coverage))
        return lambda study: all(test(study) for test in tests)

    def operand(self, areas, coverage):
        token = self.tokens.pop(0) if self.tokens else "<EOF>"
        if token in ("<EOF>", "AND", "OR", ")", "[", "]", '"', ","):
            raise ValueError(f"mismatched input {token!r}")
        if token == "(":
            test = self.any_of(areas, coverage)
            if not self.accept(")"):
                raise ValueError("missing ')'")
            return test
        if token == "NOT":
            test = self.operand(areas, coverage)
            return lambda study: not test(study)
        if token == "MISSING":
            return lambda study: not any(values(study, area) for area in areas)
        # ALL is an operator everywhere but in the one area where it is a value.
        if token == "ALL" and areas != ["Sex"]:
            return lambda study: True
        if re.fullmatch(_OPERATOR, token):
            return self.operator(*token[:-1].split("["), areas, coverage)
        return _term(token.strip('"'), areas, coverage)

    def operator(self, name, argument, areas, coverage):
        if name == "AREA":
            if argument not in AREAS:
                raise ValueError(f"Unknown area name: '{argument}'")
            return self.operand([argument], coverage)
        if argument in _MODIFIERS.get(name, ()):
            return self.operand(areas, argument if name == "COVERAGE" else coverage)
        if (name, argument) == ("SEARCH", "Location"):
            before = list(self.tokens)
            test = self.operand(areas, coverage)
            # The registry refuses the first two here. Nobody is known to have tried MISSING.
            for token in before[: len(before) - len(self.tokens)]:
                if token.startswith(("DISTANCE[", "RANGE[")) or token == "MISSING":
                    raise ValueError(f"{token} is not supported inside SEARCH")
            return lambda study: any(test(_with_only(site)) for site in _at(study, _SITES))
        if name == "DISTANCE" and areas == ["LocationGeoPoint"]:
            lat, lon, radius = argument.split(",")
            return within(lat, lon, radius)
        if name == "RANGE" and len(areas) == 1:
            return _range(areas[0], argument)
        raise ValueError(f"{name}[{argument}] is not allowed here")


def _term(text, areas, coverage):
    if AREAS[areas[0]][0] == "enum":
        return lambda study: text.lower() in [str(v).lower() for v in values(study, areas[0])]
    covers = {
        "Contains": str.__contains__,
        "FullMatch": str.__eq__,
        "StartsWith": str.startswith,
        "EndsWith": str.endswith,
    }[coverage]
    phrase = words(text)
    return lambda study: any(
        covers(words(str(value)), phrase) for area in areas for value in values(study, area)
    )


def _range(area, argument):
    low, high = (end.strip() for end in argument.split(","))
    low = None if low == "MIN" else comparable(area, low)
    high = None if high == "MAX" else comparable(area, high)
    return lambda study: any(
        (low is None or low <= value) and (high is None or value <= high)
        for value in (comparable(area, raw) for raw in values(study, area))
    )


def _at(record, path):
    found = [record]
    for key in path.split("."):
        children = [item[key] for item in found if key in item]
        found = [x for child in children for x in (child if isinstance(child, list) else [child])]
    return found


def _with_only(site):
    return {"protocolSection": {"contactsLocationsModule": {"locations": [site]}}}


def _on_sphere(lat, lon):
    lat, lon = math.radians(lat), math.radians(lon)
    return math.cos(lat) * math.cos(lon), math.cos(lat) * math.sin(lon), math.sin(lat)
