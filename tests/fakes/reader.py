"""A scripted reader for the check, on a server of its own.

    reader.finds("0.61", "contradicted", line="Hazard Ratio")

Any sentence that no rule names is borne out by every line, so only code can catch it.
"""

import json
import re

import pytest

from clinagent.check.plain import plain
from tests.fakes.model import FakeModel


def numbered(request, letter):
    """The lines ("L") or the sentences ("S") of a reading, by their numbers."""
    found = re.findall(rf"(?m)^{letter}(\d+) (.*)$", request.question)
    return {int(number): text for number, text in found}


class FakeReader(FakeModel):
    def __init__(self):
        super().__init__(respond=self.read)
        self._rules = []

    def finds(self, words, verdict, *, line=None):
        """Give this verdict on any sentence with these words, by the lines that match `line`."""
        self._rules.append((words, verdict, line))

    def knows(self, claims):
        """Judge these labelled sentences as they are labelled."""
        for claim in claims:
            self.finds(plain(claim.text), "borne_out" if claim.is_true else "contradicted", line="")

    def read(self, request):
        lines, entries = numbered(request, "L"), []
        for number, sentence in numbered(request, "S").items():
            rules = (rule for rule in self._rules if rule[0] in sentence)
            _, verdict, wanted = next(rules, ("", "borne_out", ""))
            named = [
                n for n, text in lines.items() if wanted is not None and re.search(wanted, text)
            ]
            entries.append({"s": number, "lines": named, "reason": "As read.", "verdict": verdict})
        return json.dumps({"sentences": entries})


@pytest.fixture
def reader(monkeypatch, request):
    if "model" in request.fixturenames:
        request.getfixturevalue("model")
    with FakeReader() as fake:
        monkeypatch.setenv("CLINAGENT_READER", "openai:reader")
        monkeypatch.setenv("CLINAGENT_READER_URL", fake.url)
        yield fake
    assert not fake.refusals
