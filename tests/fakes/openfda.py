"""A strict openFDA: labels and Drugs@FDA, searched by word as the service does.

To serve recorded labels.jsonl.gz and drugsfda.jsonl.gz, and print the address:

    python -m tests.fakes.openfda FOLDER [PORT]
"""

import gzip
import json
import re
import sys
import threading
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest

from tests.fakes.server import FakeService, html_reply, json_reply

UPDATED = "2026-07-23"
PARAMETERS = {"search", "sort", "limit", "skip", "api_key"}
_SUPPORTED = re.compile(r"""[0-9a-zA-Z@%/',._:()"\[\]{}\-+><=* ]+""")
_TOKEN = re.compile(r'[()]|[\w.]+:(?:"[^"]*"|[^\s()"]+)|AND\b|OR\b|\S')
_WORD = re.compile(r"[a-z0-9]+(?:(?<=\d)[.,]\d+)*")


class BadSyntax(Exception):
    pass


class FakeOpenFda(FakeService):
    def __init__(self, labels=(), applications=(), port=0):
        self.labels, self.applications = list(labels), list(applications)
        self.key = None
        """If set, any other key is refused."""
        self._words = {}
        super().__init__(port)
        self.canned["404"] = html_reply(404, "Not Found")
        self.canned["429"] = _error(429, "OVER_RATE_LIMIT", "You have exceeded your rate limit.")
        self.canned["syntax"] = _error(500, "SERVER_ERROR", "Check your request", "parse_exception")

    @classmethod
    def recorded(cls, folder, port=0):
        def read(name):
            with gzip.open(Path(folder, f"{name}.jsonl.gz")) as lines:
                return [json.loads(line) for line in lines]

        return cls(read("labels"), read("drugsfda"), port)

    def respond(self, request):
        params = request.params
        served = {"/drug/label.json": self.labels, "/drug/drugsfda.json": self.applications}
        if request.method != "GET" or request.path not in served:
            return html_reply(404, f"Cannot {request.method} {request.path}")
        if self.key and params.get("api_key", self.key) != self.key:
            return _error(403, "API_KEY_INVALID", "An invalid api_key was supplied.")
        limit, skip = int(params.get("limit", 1)), int(params.get("skip", 0))
        problems = {
            f"Invalid parameter: {', '.join(params.keys() - PARAMETERS)}": params.keys()
            - PARAMETERS,
            "Limit cannot exceed 1000 results for search requests.": limit > 1000,
            "Skip value must 25000 or less.": skip > 25_000,
            "Search not supported": not _SUPPORTED.fullmatch(params.get("search", "x")),
            "Sorting allowed by non-analyzed fields only": params.get("sort")
            not in (None, "effective_time:desc"),
        }
        if problem := next((words for words, is_so in problems.items() if is_so), None):
            return _error(400, "BAD_REQUEST", problem)
        try:
            matches = self._matching(params.get("search"), served[request.path])
        except BadSyntax:
            return self.canned["syntax"]
        if "sort" in params:
            matches.sort(key=lambda record: record["effective_time"], reverse=True)
        if not matches[skip:]:
            return _error(404, "NOT_FOUND", "No matches found!")
        counts = {"skip": skip, "limit": limit, "total": len(matches)}
        meta = {"last_updated": UPDATED, "results": counts}
        return json_reply({"meta": meta, "results": matches[skip : skip + limit]})

    def _matching(self, search, records):
        if search is None:
            return list(records)
        tokens = _TOKEN.findall(search)[::-1]
        test = self._group(tokens)
        if tokens:
            raise BadSyntax
        return list(filter(test, records))

    def _group(self, tokens):
        """A bare space means OR. Lucene gives AND no precedence, so the two may not be mixed."""
        tests, joins = [self._term(tokens)], set()
        while tokens and tokens[-1] != ")":
            joins.add(tokens.pop() if tokens[-1] in ("AND", "OR") else "OR")
            tests.append(self._term(tokens))
        if len(joins) > 1:
            raise BadSyntax
        combined = all if joins == {"AND"} else any
        return lambda record: combined(test(record) for test in tests)

    def _term(self, tokens):
        token = tokens.pop() if tokens else ""
        if token == "(":
            test = self._group(tokens)
            if not tokens:
                raise BadSyntax
            tokens.pop()
            return test
        field, _, value = token.partition(":")
        if not value:
            raise BadSyntax
        if field == "set_id":
            return lambda record: record.get(field) == value.strip('"')
        words = " ".join(_WORD.findall(value.lower()))
        wanted = f" {words}" if value.endswith("*") else f" {words} "
        return lambda record: bool(words) and wanted in self._indexed(record, field)

    def _indexed(self, record, field):
        """A misspelt field has no words, and so matches nothing."""
        if (id(record), field) not in self._words:
            values = (" ".join(_WORD.findall(str(v).lower())) for v in _at(record, field))
            self._words[id(record), field] = record, f" {' | '.join(values)} "
        return self._words[id(record), field][1]


def _at(value, path):
    if isinstance(value, list):
        return [found for each in value for found in _at(each, path)]
    name, _, rest = path.partition(".")
    return _at(value.get(name, []), rest) if name else [value]


def _error(status, code, message, details=None):
    more = {"details": details} if details else {}
    return json_reply({"error": {"code": code, "message": message, **more}}, status)


def set_id(number):
    return f"99{number:06}-0000-4000-8000-00000000abcd"


def label(
    number,
    brand,
    generic,
    *,
    application="NDA990001",
    maker="Northwind Pharma",
    original=True,
    route="ORAL",
    dated="20250110",
    **sections,
):
    """A section is text, or a list of texts and tables. openFDA runs a table into the text too."""
    listed = {
        "brand_name": [brand],
        "generic_name": [generic.upper()],
        "substance_name": generic.upper().split(" AND "),
        "manufacturer_name": [maker],
        "route": [route],
        **({"application_number": [application]} if application else {}),
        **({"is_original_packager": [True]} if original else {}),
    }
    record = {
        "set_id": set_id(number),
        "version": "3",
        "effective_time": dated,
        "openfda": listed,
        "spl_product_data_elements": [f"{brand} {generic} {generic.upper()} LACTOSE"],
    }
    sections = {"indications_and_usage": f"{brand} is indicated for gout.", **sections}
    for name, parts in sections.items():
        parts = [parts] if isinstance(parts, str) else parts
        tables = [part for part in parts if part.startswith("<table")]
        flat = (" ".join(fromstring(p).itertext()) if p in tables else p for p in parts)
        record |= {name: [" ".join(flat)], **({f"{name}_table": tables} if tables else {})}
    return record


def application(number, brand, ingredients, *submissions):
    """A submission is its type, status, day and class, such as "SUPPL AP 20230601 EFFICACY"."""
    names = [f"submission_{name}" for name in ("type", "status", "status_date", "class_code")]
    product = {
        "brand_name": brand.upper(),
        "active_ingredients": [{"name": name} for name in ingredients.upper().split(" AND ")],
        "dosage_form": "TABLET",
        "route": "ORAL",
        "marketing_status": "Prescription",
    }
    return {
        "application_number": number,
        "sponsor_name": "NORTHWIND",
        "products": [product],
        "submissions": [dict(zip(names, each.split(), strict=False)) for each in submissions],
    }


VELATRA = f"FDA label {set_id(1)}"
INDICATION = "VELATRA is indicated to reduce the risk of hospitalization in chronic heart failure."
BOXED = "WARNING: FETAL TOXICITY Stop VELATRA when pregnancy is detected [see Warnings (5.1)]."
REACTIONS = (
    "<table><caption>Table 1: Adverse Reactions</caption><thead>"
    '<tr><th rowspan="2">Reaction</th><th colspan="2">Patients (%)</th></tr>'
    "<tr><th>VELATRA</th><th>Placebo</th></tr></thead>"
    '<tfoot><tr><td colspan="3">Includes orthostatic hypotension.</td></tr></tfoot><tbody>'
    "<tr><td>Hypotension</td><td>9.5</td><td>6.0</td></tr>"
    "<tr><td>Dizziness</td><td>6.9</td><td>5.3</td></tr></tbody></table>"
)


def invented():
    """Velatrexin's own label, which is older than a combination's and a repackager's."""
    studies = (
        "14 CLINICAL STUDIES 14.1 Heart Failure VELA-HF (NCT: 99000001) randomized 2400 patients. "
        "VELATRA reduced the primary endpoint (HR 0.78, 95% CI 0.65 to 0.94). "
        "14.2 Acute Heart Failure A trial (NCT#99000003) of 64 patients was stopped."
    )
    own = {
        "indications_and_usage": INDICATION,
        "boxed_warning": BOXED,
        "adverse_reactions": ["6 ADVERSE REACTIONS See Table 1.", REACTIONS, "Rash was rare."],
        "clinical_studies": studies,
    }
    mixed = "velatrexin and borvanib"
    labels = [
        label(1, "Velatra", "velatrexin", **own),
        label(2, "Velatra", "velatrexin", maker="Repack", original=False, dated="20260301", **own),
        label(3, "Velabor", mixed, application="NDA990003", dated="20260601"),
    ]
    later = ["SUPPL AP 20230601 EFFICACY", "SUPPL AP 20220101 LABELING"]
    applications = [
        application("NDA990001", "Velatra", "velatrexin", *later, "ORIG AP 20210504"),
        application("NDA990002", "Velaject", "velatrexin", "ORIG AP 20190215"),
        application("NDA990003", "Velabor", mixed, "ORIG AP 20240820"),
        application("ANDA990004", "Velatrexin", "velatrexin", "ORIG TA 20180101"),
    ]
    return labels, applications


def turn_on(fake, monkeypatch):
    for name, value in {"FDA": "1", "FDA_URL": fake.url, "FDA_RATE": "1000"}.items():
        monkeypatch.setenv(f"CLINAGENT_{name}", value)


@pytest.fixture
def fda(environment, monkeypatch):
    """Turns FDA's records on."""
    with FakeOpenFda(*invented()) as fake:
        turn_on(fake, monkeypatch)
        yield fake


if __name__ == "__main__":
    with FakeOpenFda.recorded(sys.argv[1], *map(int, sys.argv[2:])) as serving:
        print(f"CLINAGENT_FDA=1 CLINAGENT_FDA_URL={serving.url}", flush=True)
        threading.Event().wait()
