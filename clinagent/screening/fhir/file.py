"""The resources in a bundle or in NDJSON. No message quotes the file."""

from collections.abc import Iterator
from typing import Any

import orjson

from clinagent.errors import ClinAgentError
from clinagent.sources.uploads import MAX_BYTES, is_fhir
from clinagent.sources.uploads.delimited import decoded

Json = dict[str, Any]

TOO_LARGE = (
    f"The record file is over the limit of {MAX_BYTES // 10**6} MB. "
    "Export it without documents, images and claims."
)
NOT_FHIR = "The file is not FHIR. I read one patient's FHIR R4 record, as a JSON bundle or NDJSON."
XML = "The file is FHIR in XML, which I cannot read. Export it as JSON."
DAMAGED = "The file is not valid JSON at line {:,}. It may be cut short or edited: export it again."


class FhirError(ClinAgentError):
    """A record file cannot be screened."""


def resources(data: bytes) -> Iterator[tuple[str, Json]]:
    """Each resource with its address in the bundle, if it has one. Bundles are among them."""
    waiting: list[tuple[Any, Any]] = [("", each) for each in reversed(_parsed(data))]
    while waiting:
        address, resource = waiting.pop()
        if not (isinstance(resource, dict) and isinstance(resource.get("resourceType"), str)):
            continue
        yield address if isinstance(address, str) else "", resource
        waiting += [("", inner) for inner in objects(resource, "contained")]
        if resource["resourceType"] == "Bundle":
            entries = reversed(objects(resource, "entry"))
            waiting += [(entry.get("fullUrl"), entry.get("resource")) for entry in entries]


def objects(parent: Json, key: str) -> list[Json]:
    listed = parent.get(key)
    return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []


def _parsed(data: bytes) -> list[Any]:
    if len(data) > MAX_BYTES:
        raise FhirError(TOO_LARGE)
    if not is_fhir(data):
        raise FhirError(NOT_FHIR)
    text = decoded(data)
    if text.lstrip().startswith("<"):
        raise FhirError(XML)
    try:
        whole = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        line = error.lineno
    else:
        return whole if isinstance(whole, list) else [whole]
    return _lines(text, line)


def _lines(text: str, first_fault: int) -> list[Any]:
    """NDJSON. If not even its first line is JSON, it is a bundle with a fault at `first_fault`."""
    parsed: list[Any] = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            parsed += [orjson.loads(line)] if line.strip() else []
        except orjson.JSONDecodeError:
            raise FhirError(DAMAGED.format(number if parsed else first_fault)) from None
    return parsed
