"""Scores the check on whole labelled answers, with the reader that the settings name.

    python -m tests.real.score_answers tests/real/sets/answers.jsonl [--show]

Each answer is put in a scripted model's mouth after its look-ups, and its first verdicts are
counted. Point CLINAGENT_CTGOV_URL and CLINAGENT_PUBMED_URL at the recorded data first.
"""

import json
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from clinagent import ClinAgent, Settings
from tests.fakes.model import FakeModel, calls, error

WORST_FIRST = ("unsupported", "unchecked", "supported")


def verdicts(path):
    """Each labelled unit, with the worst finding on the sentences that it was split into."""
    reader = Settings.load().reader_choice
    with FakeModel(respond=error(400)) as model, tempfile.TemporaryDirectory() as folder:
        settings = Settings.load(
            model="openai:scripted",
            model_url=model.url,
            reader=str(reader or "none"),
            reader_url=reader and reader.url,
            data_dir=folder,
        )
        with ClinAgent(settings) as agent:
            for line in Path(path).read_text().splitlines():
                written = json.loads(line)
                model.script(calls(*written["calls"]), written["text"])
                answer = agent.ask(written["question"])
                findings = [*answer.findings, *answer.removed]
                for unit in written["units"]:
                    own = [f for f in findings if _overlap(f.sentence, unit["text"])]
                    own.sort(key=lambda finding: WORST_FIRST.index(finding.verdict))
                    yield written, unit, own[0] if own else None


def _overlap(first, second):
    first, second = ("".join(filter(str.isalnum, text)) for text in (first, second))
    return first in second or second in first


def main(path, show=False):
    rates = defaultdict(Counter)
    for written, unit, finding in verdicts(path):
        verdict = finding.verdict if finding else "unchecked"
        language = "English" if written["lang"] == "en" else "other languages"
        for group in ("all", unit["about"], language):
            rates[group, unit["supported"]][verdict] += 1
        if show and verdict != ("supported" if unit["supported"] else "unsupported"):
            print(f"{written['id']} {unit['supported']} → {verdict}: {unit['text']}")
            print(f"    {finding and finding.reason} (labelled: {unit['why']})")
    for (group, is_true), counts in sorted(rates.items()):
        shares = ", ".join(
            f"{counts[v]} {v} ({counts[v] / counts.total():.1%})" for v in WORST_FIRST
        )
        print(f"{group}, {counts.total()} {'true' if is_true else 'false'}: {shares}")


if __name__ == "__main__":
    main(sys.argv[1], "--show" in sys.argv)
