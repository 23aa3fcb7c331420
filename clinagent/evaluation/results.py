"""What a back end made of a question, and the folder that keeps it between runs."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from clinagent.answer import Answer, Step
from clinagent.evaluation import marking, plans
from clinagent.evaluation.questions import Question
from clinagent.settings import Settings
from clinagent.state.formats import Format, digest
from clinagent.version import VERSION

_FORMAT = Format("A saved result of this evaluation")
NO_MODEL = "none"


def backend_of(settings: Settings) -> str:
    return str(settings.model_choice or NO_MODEL)


@dataclass(frozen=True)
class Result:
    backend: str
    question: Question
    answers: list[Answer]
    """One for each turn."""
    attempt: int = 1
    """More than 1 if the question failed in an earlier run."""

    @cached_property
    def mark(self) -> marking.Mark:
        return marking.mark(self.question, self.answers)

    @cached_property
    def turns(self) -> list[tuple[Answer, list[plans.Action]]]:
        """Each answer with its tool calls judged."""
        earlier: list[Step] = []
        judged = []
        for answer in self.answers:
            judged.append((answer, plans.judge(answer.steps, earlier)))
            earlier += answer.steps
        return judged

    @property
    def actions(self) -> list[plans.Action]:
        """The calls that phase 2 scores. A model gets no credit for those that rules made."""
        own = (calls for answer, calls in self.turns if answer.model or self.backend == NO_MODEL)
        return [action for calls in own for action in calls]


class Results:
    """One file a result, each written whole, so that an interruption damages none."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self._folder, self._backend = folder / "results", backend_of(settings)
        live = [settings.ctgov_url, settings.pubmed_url, settings.offline]
        self._setup = [VERSION, self._backend, settings.sample or live]
        self._folder.mkdir(parents=True, exist_ok=True)

    def get(self, question: Question) -> Result | None:
        try:
            stored = _FORMAT.read(json.loads(self._path(question).read_bytes()))
            answers = [Answer.model_validate(answer) for answer in stored["answers"]]
            return Result(self._backend, question, answers, stored["attempt"])
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None

    def put(self, result: Result) -> None:
        stored = {
            "backend": result.backend,
            "question": result.question.id,
            "attempt": result.attempt,
            "answers": [answer.model_dump(mode="json") for answer in result.answers],
        }
        path = self._path(result.question)
        partial = path.with_suffix(".partial")
        partial.write_text(json.dumps(_FORMAT.stamp(stored)))
        partial.replace(path)

    def _path(self, question: Question) -> Path:
        # Expectations are left out: a corrected label needs marking again, not asking again.
        name = digest(json.dumps([*self._setup, question.id, question.turns]))
        return self._folder / f"{name[:24]}.json"
