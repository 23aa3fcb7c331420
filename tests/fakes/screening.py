"""A scripted model for screenings, which answers by which of the three prompts it was sent."""

import json
import re

from clinagent.screening import description, judge
from tests.fakes.model import calls

NOTE = "72F with heart failure. eGFR 38. She takes dapagliflozin. Lives near Chicago."
READING = {
    "age": 72,
    "sex": "female",
    "place": "Chicago",
    "conditions": ["heart failure"],
    "medicines": ["dapagliflozin"],
}


class Screener:
    """`says` maps a criterion's words to its entry. Any other criterion is unknown."""

    def __init__(self, model):
        self.reading, self.says, self.instead = dict(READING), {}, {}
        self.call = {"screen": True}
        self._model = model
        model.respond = self

    @property
    def judged(self):
        return [r.question for r in self._model.requests if r.system == judge.INSTRUCTIONS]

    def __call__(self, request):
        if request.system == description.INSTRUCTIONS:
            return json.dumps(self.reading)
        if request.system != judge.INSTRUCTIONS:
            return calls(("search_trials", self.call))
        nct_id = re.search(r"# Trial (\w+)", request.question)[1]
        if nct_id in self.instead:
            return self.instead[nct_id]
        entries = [
            {"c": int(number), **self.says.get(text, {"verdict": "unknown"})}
            for number, text in re.findall(r"(?m)^C(\d+) (.*)", request.question)
        ]
        return json.dumps({"criteria": entries, "trial": {"fit": 2}})
