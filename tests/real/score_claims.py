"""Scores the checker on labelled sentences: `python tests/real/score_claims.py FILE [--show]`.

Each line of FILE is JSON with `text`, `supported` and `kind`. Records come from ../shared/data.
"""

import argparse
import gzip
import json
import re
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from clinagent.check.rules.checker import Checker
from clinagent.records.ids import find_nct_ids, find_pmids
from clinagent.records.parts import WHOLE
from clinagent.settings import Settings
from clinagent.sources import Sources

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
VERDICTS = ("supported", "unsupported", "unchecked")


def recorded_sources(text, folder):
    """Sources whose cache holds all there is to know about the ids in the text."""
    nowhere = "http://127.0.0.1:9"
    sources = Sources(Settings(data_dir=Path(folder), ctgov_url=nowhere, pubmed_url=nowhere))
    nct_ids, pmids = set(find_nct_ids(text)), set(find_pmids(text))
    with gzip.open(DATA / "ctgov" / "studies.jsonl.gz") as lines:
        studies = [
            json.loads(line)
            for line in lines
            if re.search(rb'"nctId": ?"(\w+)"', line)[1].decode() in nct_ids
        ]
    sources.cache.save_studies(studies, WHOLE)
    xml = gzip.decompress((DATA / "pubmed" / "articles.xml.gz").read_bytes()) if pmids else b""
    for piece in xml.split(b"</PubmedArticle>")[:-1]:
        record = piece[piece.index(b"<PubmedArticle>") :] + b"</PubmedArticle>"
        if (pmid := re.search(rb"<PMID[^>]*>(\d+)", record)[1].decode()) in pmids:
            sources.cache.save_articles({pmid: record})
    for id_ in nct_ids | pmids:
        sources.cache.save_reply(True, "absent", id_)
    return sources


def judged(path):
    """Each claim with the checker's `verdict` and `reason`."""
    claims = [json.loads(line) for line in Path(path).read_text().splitlines() if line.strip()]
    text = "\n".join(claim["text"] for claim in claims)
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(recorded_sources(text, folder)) as sources,
    ):
        checker = Checker(sources)
        for claim in claims:
            checked = checker.check(claim["text"]).sentences
            worst = min(checked, key=_soundness).finding
            claim.update(verdict=worst.verdict, reason=worst.reason)
    return claims


def _soundness(checked):
    verdict = checked.finding.verdict
    return verdict != "unsupported", not checked.needs_mark, verdict != "supported"


def share(claims, is_true, verdict):
    """The share of the true claims, or of the false ones, that got the verdict."""
    verdicts = [claim["verdict"] for claim in claims if claim["supported"] == is_true]
    return verdicts.count(verdict) / max(len(verdicts), 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--show", action="store_true", help="list each miss with its reason")
    arguments = parser.parse_args()
    claims = judged(arguments.file)
    for claim in claims if arguments.show else []:
        if claim["verdict"] != ("supported" if claim["supported"] else "unsupported"):
            print(f"{claim.get('id', '')} {claim['supported']} -> {claim['verdict']}")
            print(f"  {claim['text']}\n  label: {claim.get('why', '')}\n  check: {claim['reason']}")
    tally = Counter((c["supported"], c.get("kind", ""), c["verdict"]) for c in claims)
    print(f"\n{'':32}", *(f"{verdict:>11}" for verdict in VERDICTS))
    for is_true, kind in sorted({key[:2] for key in tally}):
        print(f"{is_true!s:6}{kind:26}", *(f"{tally[is_true, kind, v]:11}" for v in VERDICTS))
    print(f"\n{len(claims)} sentences, {sum(c['supported'] for c in claims)} of them true")
    print(f"false, called unsupported: {share(claims, False, 'unsupported'):6.1%} (at least 90%)")
    print(f"false, called supported:   {share(claims, False, 'supported'):6.1%} (at most 3%)")
    print(f"true, called supported:    {share(claims, True, 'supported'):6.1%} (at least 80%)")
    print(f"true, called unsupported:  {share(claims, True, 'unsupported'):6.1%} (at most 5%)")


if __name__ == "__main__":
    main()
