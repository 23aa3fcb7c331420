"""Redaction's time on text made to slow it: four times the text should cost four times as much."""

import time
from collections.abc import Iterator

from benchmarks.figure import Figure
from clinagent.privacy import redact, without_placeholders

LONGEST_SLACK_MESSAGE = 40_000
REPEATED = ["1", "1 ", "1-", "a", "a@", "a.", " ", "Aa ", "MRN ", "MRN 1 ", "DOB 1/", "Mr ", "de "]
REPEATED += ["patient John ", "12 Elm ", "+1 (", "[name removed] ", "PMID 1234567, ", "pt van "]
REPEATED += ["74F Rose ", "Name,DOB,MRN\nAl Li,1/2/50,1\n"]


def measure() -> Iterator[Figure]:
    redact("patient John Smith, MRN 4471902, DOB 3/4/1961")
    for size in (LONGEST_SLACK_MESSAGE // 4, LONGEST_SLACK_MESSAGE):
        worst = max(_milliseconds((piece * size)[:size]) for piece in REPEATED)
        yield Figure(f"Slowest of {len(REPEATED)} texts of {size:,} characters", worst, "ms CPU")


def _milliseconds(text: str) -> float:
    started = time.process_time()
    without_placeholders(redact(text).text)
    return 1000 * (time.process_time() - started)
