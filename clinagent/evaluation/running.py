"""Puts the questions to one back end, away from the user's conversations and cache."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from clinagent.agent.fallback import end_outages
from clinagent.answer import Answer
from clinagent.evaluation.questions import Question
from clinagent.evaluation.results import Result, Results, backend_of
from clinagent.service import ClinAgent
from clinagent.settings import Settings
from clinagent.sources import LIBRARY_FILE


def run(
    questions: list[Question], settings: Settings, folder: Path
) -> Iterator[tuple[Result, bool]]:
    """Each result once it is saved, and whether it was kept from an earlier run."""
    saved = Results(folder, settings)
    with ExitStack() as stack:
        agent = None
        for question in questions:
            earlier = saved.get(question)
            if earlier and earlier.mark.verdict != "failed":
                yield earlier, True
                continue
            agent = agent or stack.enter_context(_agent_apart(settings))
            attempt = earlier.attempt + 1 if earlier else 1
            result = Result(backend_of(settings), question, converse(agent, question), attempt)
            saved.put(result)
            yield result, False


def converse(agent: ClinAgent, question: Question) -> list[Answer]:
    answers: list[Answer] = []
    for turn in question.turns:
        # A model that has failed is left alone for minutes, which would fail the next questions.
        end_outages(agent.store)
        answers.append(agent.ask(turn, answers[-1].conversation if answers else None))
    return answers


@contextmanager
def _agent_apart(settings: Settings) -> Iterator[ClinAgent]:
    """With an empty cache, so that no back end gains from the one before it."""
    with tempfile.TemporaryDirectory(prefix="clinagent-eval-") as scratch:
        imported = settings.data_dir / LIBRARY_FILE
        if imported.exists():
            Path(scratch, LIBRARY_FILE).symlink_to(imported.resolve())
        apart = settings.model_copy(update={"data_dir": Path(scratch), "database_url": None})
        with ClinAgent(apart) as agent:
            agent.warm_up()
            yield agent
