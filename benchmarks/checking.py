"""What the check costs, over records that are in the cache, with a reader that takes no time."""

import json
import random
import re
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks.figure import Figure
from clinagent.check.checker import check
from clinagent.check.reader import Reader
from clinagent.check.shelf import Shelf
from clinagent.records.parts import WHOLE
from clinagent.settings import Settings
from clinagent.sources import Sources
from tests.fakes import corpus
from tests.fakes.pubmed import FakePubMed
from tests.fakes.records import analysis, outcome, safety, site, study

RUNS = 30
ANSWER = """\
VELA-HF enrolled 2,400 patients [NCT99000001]. Cardiovascular death or hospitalization for heart \
failure occurred in 192 of 1,202 on velatrexin and 241 of 1,198 on placebo [NCT99000001]. The \
hazard ratio was 0.78 (95% CI 0.65 to 0.94; P=0.009) [PMID 99000001]. Death from any cause was not \
significantly reduced (HR 0.93) [NCT99000001]. Hypotension affected 9.5% on velatrexin and 6.0% on \
placebo [NCT99000001].

ORBIT is a completed phase 3 trial of 9,000 patients [NCT99000009]. Stroke occurred in 310 \
patients on velatrexin and 402 on placebo (HR 0.77, 95% CI 0.66 to 0.89) [NCT99000009]. Serious \
pneumonia affected 88 on velatrexin and 97 on placebo [NCT99000009]. A phase 2 trial is recruiting \
180 patients [NCT99000002]. Another was terminated with 64 enrolled [NCT99000003].
"""


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder, FakePubMed(corpus.articles()) as pubmed:
        settings = Settings(data_dir=Path(folder), ctgov_url=pubmed.url, pubmed_url=pubmed.url)
        with closing(Sources(settings)) as sources:
            sources.cache.save_studies([*corpus.studies(), _large_trial()], WHOLE)
            sources.pubmed.lookup(["99000001"])
            first = statistics.median(_milliseconds(Shelf(sources)) for _ in range(RUNS))
            shelf = Shelf(sources)
            again = statistics.median(_milliseconds(shelf) for _ in range(RUNS))
            by_rules = statistics.median(_milliseconds(shelf, reader=None) for _ in range(RUNS))
            short, long = (
                statistics.median(_milliseconds(shelf, _digits(size), None) for _ in range(5))
                for size in (3_900, 39_000)
            )
    yield Figure("Locating and confirming ten sentences", again, "ms", at_most=50)
    yield Figure("The same, with their records yet to index", first, "ms")
    yield Figure("The same ten, by rules", by_rules, "ms", at_most=100)
    yield Figure("39,000 characters of 1,1,1,…", long, "ms")
    yield Figure("Against a tenth as many", long / short, "times", at_most=12)


def _digits(size: int) -> str:
    return f"{'1,' * (size // 2)} [PMID 99000001]."


def _agree(instructions: str, message: str) -> str:
    """A reader that names eight lines for every sentence."""
    lines = [int(number) for number in re.findall(r"(?m)^L(\d+) ", message)]
    entries = [
        {"s": number, "lines": lines[int(number) :: len(lines) // 8], "verdict": "borne_out"}
        for number in re.findall(r"(?m)^S(\d+) ", message)
    ]
    return json.dumps({"sentences": entries})


def _milliseconds(shelf: Shelf, text: str = ANSWER, reader: Reader | None = _agree) -> float:
    started = time.perf_counter()
    report = check(text, shelf, reader)
    elapsed = time.perf_counter() - started
    if reader and (report.problem or not report.was_read):
        raise RuntimeError(f"Rules stood in for the reader. {report.problem}")
    return 1000 * elapsed


def _large_trial() -> dict[str, Any]:
    """As large as a big outcomes trial: 30 outcomes, 600 adverse events and 500 sites."""
    dice = random.Random(5)

    def counts() -> tuple[int, int]:
        return dice.randrange(500), dice.randrange(500)

    def arms(treated: int, control: int) -> dict[str, tuple[int, int]]:
        return {"Velatrexin": (4500, treated), "Placebo": (4500, control)}

    stroke = outcome("Stroke", arms(310, 402), analyses=[analysis(0.77, ci=(0.66, 0.89))])
    others = [outcome(f"Endpoint E{n}", arms(*counts()), type="SECONDARY") for n in range(29)]
    return study(
        "NCT99000009",
        acronym="ORBIT",
        enrollment=9000,
        arms=["Velatrexin", "Placebo"],
        sites=[site(f"Town {number}") for number in range(500)],
        outcomes=[stroke, *others],
        adverse_events=safety(
            {"Velatrexin": (4500, 300, 1500, 900), "Placebo": (4500, 340, 1600, 850)},
            serious={"Pneumonia": (88, 97)} | {f"Disorder D{n}": counts() for n in range(599)},
        ),
    )
