"""Evidence tables over 200 cached trials with results."""

import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks import generated
from benchmarks.figure import Figure
from clinagent.analysis.sandbox import Sandbox
from clinagent.settings import Settings
from clinagent.sources import Sources
from clinagent.tools import Research
from clinagent.tools.notes import Notes
from tests.fakes.records import analysis, outcome, safety, study
from tests.fakes.registry import FakeRegistry

TRIALS, OUTCOMES, EVENTS = 200, 15, 150
ASKED = {"An outcome": "stroke", "Serious events": "serious_adverse_events", "One event": "nausea"}


def measure() -> Iterator[Figure]:
    dice = random.Random(generated.SEED)
    studies = [_study(number, dice) for number in range(TRIALS)]
    with tempfile.TemporaryDirectory() as folder, FakeRegistry(studies) as registry:
        url = registry.url
        settings = Settings(
            _env_file=None, ctgov_url=url, pubmed_url=url, ctgov_rate=1000, data_dir=Path(folder)
        )
        for what, words in ASKED.items():
            _seconds(settings, words)
            registry.requests.clear()
            seconds = _seconds(settings, words)
            yield Figure(f"{what}, pooled ({len(registry.requests)} requests)", seconds, "s", 3)


def _seconds(settings: Settings, words: str) -> float:
    with closing(Sources(settings)) as sources, closing(Sandbox()) as sandbox:
        research = Research(sources, sandbox, Notes())
        research.call("search_trials", {"intervention": "velatrexin"})
        started = time.perf_counter()
        result = research.call("analyze_trials", {"evidence": words, "pool": True})
        seconds = time.perf_counter() - started
    if f"{TRIALS} trials gave a row" not in result.text:
        raise RuntimeError(result.text)
    return seconds


def _study(number: int, dice: random.Random) -> dict[str, Any]:
    def posted(title: str) -> Any:
        treated, control = dice.randint(60, 100), dice.randint(80, 120)
        ratio = round(treated / control, 2)
        hazard = analysis(ratio, (round(ratio / 1.3, 2), round(ratio * 1.3, 2)))
        arms = {"Velatrexin": (500, treated), "Placebo": (500, control)}
        return outcome(title, arms, analyses=[hazard])

    others = (f"Time to Invented Event {number} (Part {part})" for part in range(OUTCOMES - 1))
    terms = ["Nausea", *(f"Invented event {at}" for at in dice.sample(range(3000), EVENTS - 1))]
    return study(
        f"NCT99{number:06}",
        interventions=["Velatrexin", "Placebo"],
        arms=["Velatrexin", "Placebo"],
        enrollment=1000,
        outcomes=[posted(title) for title in [*others, "Stroke"]],
        adverse_events=safety(
            {name: (500, 9, dice.randint(90, 130), 300) for name in ("Velatrexin", "Placebo")},
            other={term: (dice.randint(25, 60), dice.randint(25, 60)) for term in terms},
        ),
    )
