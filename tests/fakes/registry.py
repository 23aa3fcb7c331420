"""ClinicalTrials.gov's API v2. It knows no synonyms, and checks `fields` down to the module."""

import re
import zlib

from tests.fakes.essie import AREAS, comparable, compile_query, values, within, words
from tests.fakes.records import DATA_DATE
from tests.fakes.server import FakeService, Refusal, Reply, json_reply

_TITLES = ["Acronym", "BriefTitle", "OfficialTitle"]
_TOPIC = ["BriefTitle", "OfficialTitle", "Keyword"]
_TEXT = [area for area, (kind, _) in AREAS.items() if kind == "text"]
_QUERIES = {
    "query.cond": ["Condition", *_TOPIC, "ConditionMeshTerm", "ConditionAncestorTerm"],
    "query.intr": ["InterventionName", "InterventionOtherName", "ArmGroupLabel", *_TOPIC],
    "query.term": [area for area in _TEXT if area != "EligibilityCriteria"],
    "query.titles": _TITLES,
    "query.outc": ["PrimaryOutcomeMeasure", "SecondaryOutcomeMeasure"],
    "query.lead": ["LeadSponsorName"],
    "query.spons": ["LeadSponsorName", "CollaboratorName"],
    "query.locn": [area for area in _TEXT if area.startswith("Location")],
    "query.id": ["NCTId", "NCTIdAlias", "Acronym", "OrgStudyId"],
}
_FILTERS = {"filter.ids", "filter.overallStatus", "filter.advanced", "filter.geo"}
_SHAPE = {"fields", "format", "markupFormat"}
_PAGING = {"pageSize", "pageToken", "countTotal"}
_STATUSES = re.compile(
    "(NOT_YET_|ACTIVE_NOT_)?RECRUITING|ENROLLING_BY_INVITATION|COMPLETED|SUSPENDED|TERMINATED"
    "|WITHDRAWN|UNKNOWN|WITHHELD|(NO_LONGER_|TEMPORARILY_NOT_)?AVAILABLE|APPROVED_FOR_MARKETING"
)
_MODULES = {
    "protocolSection": "identification status sponsorCollaborators oversight description "
    "conditions design armsInterventions outcomes eligibility contactsLocations references "
    "ipdSharingStatement",
    "resultsSection": "participantFlow baselineCharacteristics outcomeMeasures adverseEvents "
    "moreInfo",
    "derivedSection": "miscInfo conditionBrowse interventionBrowse",
    "documentSection": "largeDocument",
    "annotationSection": "annotation",
    "hasResults": "",
}
_BRANCHES = [
    *_MODULES,
    *(f"{top}.{name}Module" for top, names in _MODULES.items() for name in names.split()),
]
_PIECES = {re.sub(r"(.*\.)?(.)", lambda m: m[2].upper(), p, count=1): p for p in _BRANCHES}
_PIECES |= {area: path for area, (_, path) in AREAS.items()}


class FakeRegistry(FakeService):
    base_path = "/api/v2"

    def __init__(self, studies=()):
        self.studies = {}
        self.data_date = DATA_DATE
        self._matches = {}
        self.add(*studies)
        super().__init__()

    def add(self, *studies):
        """Add studies, replacing any that have the same id."""
        self.studies |= {values(study, "NCTId")[0]: study for study in studies}
        self._matches = {}

    def clear(self):
        self.studies, self._matches = {}, {}

    def respond(self, request):
        path = request.path.removeprefix(self.base_path)
        if request.method != "GET":
            return Reply("Method not allowed", 405)
        if path == "/version":
            stamp = f"{self.data_date}T09:00:04"
            return json_reply({"apiVersion": "2.0.5", "dataTimestamp": stamp})
        if path == "/studies":
            return self._page(request.params)
        if path.startswith("/studies/"):
            return self._one(path.removeprefix("/studies/"), request.params)
        return Reply("Not found", 404)

    def _one(self, text, params):
        _allow(params, _SHAPE)
        nct_id = _nct_id(text, "nctId")
        if nct_id in self.studies:
            return json_reply(_project(self.studies[nct_id], _field_tree(params)))
        for current, study in self.studies.items():
            if nct_id in values(study, "NCTIdAlias"):
                return Reply("", 301, headers={"Location": f"{self.base_path}/studies/{current}"})
        return Reply(f"NCT number {nct_id} not found", 404)

    def _page(self, params):
        _allow(params, {*_QUERIES, *_FILTERS, *_SHAPE, *_PAGING, "sort"})
        tree = _field_tree(params)
        search = {name: value for name, value in params.items() if value and name not in _PAGING}
        key = f"{zlib.crc32(repr(sorted(search.items())).encode()):08x}"
        token = re.fullmatch(rf"{key}(\d+)", params.get("pageToken", key + "0"))
        if not token:
            raise Refusal("Parameter `pageToken` does not belong to these parameters")
        if not params.get("pageSize", "0").isdecimal():
            raise Refusal("Parameter `pageSize` has incorrect format")
        if params.get("countTotal", "true") not in ("true", "false"):
            raise Refusal("Parameter `countTotal` has incorrect format")
        start, size = int(token[1]), min(int(params.get("pageSize", 0)) or 10, 1000)
        found = self._matches[key] = (start and self._matches.get(key)) or self._search(search)
        page = {"studies": [_project(study, tree) for study in found[start : start + size]]}
        if params.get("countTotal") == "true" and "pageToken" not in params:
            page["totalCount"] = len(found)
        # Like the real one, a full last page still carries a token.
        if len(page["studies"]) == size:
            page["nextPageToken"] = f"{key}{start + size}"
        return json_reply(page)

    def _search(self, params):
        queries = {name: params[name] for name in _QUERIES if name in params}
        tests = _filters(params)
        for name, text in queries.items():
            if re.fullmatch(r"(NCT\d{8}[\s,]*)+", text):
                tests = [_has_id(set(re.findall(r"NCT\d{8}", text)))]
                break
            tests.append(compile_query(text, _QUERIES[name], name))
        found = [study for study in self.studies.values() if all(test(study) for test in tests)]
        # Without `sort` the order means nothing, so a client must not be able to lean on it.
        found.sort(key=lambda study: zlib.crc32(values(study, "NCTId")[0].encode()))
        keys = _items(params.get("sort", ""))
        if len(keys) > 2:
            raise Refusal("Parameter `sort` takes at most 2 items")
        for key in reversed(keys):
            found = _sorted(found, key, set(words(" ".join(queries.values())).split()))
        return found


def _allow(params, known):
    for name in params.keys() - known:
        raise Refusal(f"`{name}` is unknown parameter")
    if params.get("format", "json") != "json":
        raise Refusal(f"Invalid value in parameter `format`: `{params['format']}`")


def _items(text):
    return [item.strip() for item in re.split("[,|]", text)] if text else []


def _nct_id(text, parameter):
    if not (match := re.fullmatch(r"NCT0*([1-9]\d{0,7})", text, re.IGNORECASE)):
        raise Refusal(f"Parameter `{parameter}` has incorrect format")
    return f"NCT{match[1]:0>8}"


def _has_id(ids):
    return lambda study: not ids.isdisjoint(values(study, "NCTId") + values(study, "NCTIdAlias"))


def _filters(params):
    tests = []
    if ids := _items(params.get("filter.ids", "")):
        tests.append(_has_id({_nct_id(text, "filter.ids") for text in ids}))
    if statuses := _items(params.get("filter.overallStatus", "")):
        for status in statuses:
            if not _STATUSES.fullmatch(status):
                raise Refusal(f"Invalid value in parameter `overallStatus`: `{status}`")
        tests.append(lambda study: not set(statuses).isdisjoint(values(study, "OverallStatus")))
    if expression := params.get("filter.advanced"):
        tests.append(compile_query(expression, _QUERIES["query.term"], "advanced filter"))
    if geo := params.get("filter.geo"):
        try:
            tests.append(within(*re.fullmatch(r"distance\((.+),(.+),(.+)\)", geo).groups()))
        except (AttributeError, ValueError):
            raise Refusal("Parameter `filter.geo` has incorrect format") from None
    return tests


def _sorted(studies, key, query_words):
    if key == "@relevance":
        return sorted(studies, key=lambda study: -_relevance(study, query_words))
    area, _, direction = key.partition(":")
    if area not in AREAS or direction not in ("", "asc", "desc"):
        raise Refusal(f"Item `{key}` in parameter `sort` has incorrect format")
    kind = AREAS[area][0]
    if kind not in ("date", "number"):
        raise Refusal(f"Unsupported sort field type: {kind}")
    filled = [study for study in studies if values(study, area)]
    filled.sort(
        key=lambda study: comparable(area, values(study, area)[0]),
        reverse=direction == "desc" or (not direction and kind == "date"),
    )
    return filled + [study for study in studies if not values(study, area)]


def _relevance(study, query_words):
    areas = [*_TITLES, "Condition", "InterventionName"]
    texts = [words(value) for area in areas for value in values(study, area)]
    return sum(f" {word} " in text for word in query_words for text in texts)


def _field_tree(params):
    """The wanted paths as nested dicts, in which True stands for a whole branch."""
    tree = {}
    paths = [_PIECES.get(name, name) for name in _items(params.get("fields", ""))]
    for path in sorted(paths, key=len, reverse=True):
        *parents, leaf = keys = path.split(".")
        if ".".join(keys[:2]) not in _BRANCHES:
            raise Refusal(f"Parameter 'fields' contains invalid field name: '{path}'")
        branch = tree
        for key in parents:
            branch = branch.setdefault(key, {})
        branch[leaf] = True
    return tree or True


def _project(value, tree):
    if tree is True:
        return value
    if isinstance(value, list):
        return [_project(item, tree) for item in value]
    return {key: _project(value[key], branch) for key, branch in tree.items() if key in value}
