"""The server of the recorded data, and the bare API calls to it."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import requests

from benchmarks.peers import STAND_IN

LATENCY_MS = 150


@dataclass(frozen=True)
class StandIn:
    ctgov: str
    pubmed: str

    @property
    def origin(self) -> str:
        return self.ctgov.removesuffix("/api/v2")

    def studies(self, path: str = "", **params: Any) -> str:
        return _get(f"{self.ctgov}/studies{path}", params)

    def every_page(self, **params: Any) -> list[str]:
        pages = [self.studies(**params, pageSize=1000)]
        while token := json.loads(pages[-1]).get("nextPageToken"):
            pages.append(self.studies(**params, pageSize=1000, pageToken=token))
        return pages

    def papers(self, words: str, most: int) -> str:
        search = {"term": words, "retmax": most, "sort": "relevance", "retmode": "json"}
        hits = json.loads(_get(f"{self.pubmed}/esearch.fcgi", {"db": "pubmed", **search}))
        fetch = {"db": "pubmed", "id": ",".join(hits["esearchresult"]["idlist"]), "retmode": "xml"}
        return _get(f"{self.pubmed}/efetch.fcgi", fetch)

    def take_log(self) -> list[int]:
        """The bytes of each reply since the last call."""
        entries = json.loads(_get(f"{self.origin}/_control/log", {}))
        requests.post(f"{self.origin}/_control/reset", timeout=60).raise_for_status()
        return [entry["bytes"] for entry in entries]


@contextmanager
def running() -> Iterator[StandIn]:
    command = [sys.executable, "-B", str(STAND_IN), f"--latency-ms={LATENCY_MS}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            yield StandIn(**json.loads(server.stdout.readline()))
        finally:
            server.terminate()


def _get(url: str, params: dict[str, Any]) -> str:
    reply = requests.get(url, params, timeout=60)
    reply.raise_for_status()
    return reply.content.decode()
