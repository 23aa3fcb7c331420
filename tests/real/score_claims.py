"""Scores the check with no model: `python tests/real/score_claims.py FILE [--show]`.

Each line of FILE is JSON with `text`, `supported` and `kind`. Records come from ../shared/data.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from clinagent import ClinAgent, Settings
from clinagent.check.verdicts import WORST_FIRST

STANDIN = Path(__file__).resolve().parents[3] / "shared" / "tools" / "standin"


def judged(agent, path):
    """Each claim with the `verdict` and `reason` of its weakest sentence."""
    claims = [json.loads(line) for line in Path(path).read_text().splitlines() if line.strip()]
    for claim in claims:
        worst = min(agent.check(claim["text"]), key=lambda f: WORST_FIRST.index(f.verdict))
        claim.update(verdict=worst.verdict, reason=worst.reason)
    return claims


def share(claims, is_true, verdict):
    """The share of the true claims, or of the false ones, that got the verdict."""
    verdicts = [claim["verdict"] for claim in claims if claim["supported"] == is_true]
    return verdicts.count(verdict) / max(len(verdicts), 1)


def _judged_on_recorded_data(path):
    standin = subprocess.Popen([sys.executable, STANDIN], stdout=subprocess.PIPE, text=True)
    with standin, tempfile.TemporaryDirectory() as folder:
        try:
            urls = json.loads(standin.stdout.readline())
            settings = Settings(
                data_dir=Path(folder),
                ctgov_url=urls["ctgov"],
                pubmed_url=urls["pubmed"],
                ctgov_rate=1000,
                pubmed_rate=1000,
            )
            with ClinAgent(settings) as agent:
                return judged(agent, path)
        finally:
            standin.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--show", action="store_true", help="list each miss with its reason")
    arguments = parser.parse_args()
    claims = _judged_on_recorded_data(arguments.file)
    for claim in claims if arguments.show else []:
        if claim["verdict"] != ("supported" if claim["supported"] else "unsupported"):
            print(f"{claim.get('id', '')} {claim['supported']} -> {claim['verdict']}")
            print(f"  {claim['text']}\n  label: {claim.get('why', '')}\n  check: {claim['reason']}")
    tally = Counter((c["supported"], c.get("kind", ""), c["verdict"]) for c in claims)
    print(f"\n{'':32}", *(f"{verdict:>11}" for verdict in WORST_FIRST))
    for is_true, kind in sorted({key[:2] for key in tally}):
        print(f"{is_true!s:6}{kind:26}", *(f"{tally[is_true, kind, v]:11}" for v in WORST_FIRST))
    print(f"\n{len(claims)} sentences, {sum(c['supported'] for c in claims)} of them true")
    print(f"false, called unsupported: {share(claims, False, 'unsupported'):6.1%} (at least 60%)")
    print(f"false, called supported:   {share(claims, False, 'supported'):6.1%} (at most 3%)")
    print(f"true, called supported:    {share(claims, True, 'supported'):6.1%}")
    print(f"true, called unsupported:  {share(claims, True, 'unsupported'):6.1%} (at most 3%)")


if __name__ == "__main__":
    main()
