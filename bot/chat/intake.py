"""The ways in to watches, for listeners. The slow ones are queued, and reply by themselves."""

from bot.chat import jobs
from bot.chat.jobs import queue
from bot.chat.jobs.watches import BUTTON
from bot.chat.question import Question
from bot.slack.blocks import watches as shown
from bot.slack.blocks.text import Block
from bot.slack.destinations import Destination
from clinagent import ClinAgent


def command(verb: str, text: str, question: Question) -> None:
    """`/clinagent watch`, `watches` or `unwatch`, with the text that followed the verb."""
    # Made anew, so that the text is redacted as every question's is.
    asked = Question.model_validate(question.model_dump() | {"text": text})
    jobs.manage_watches(asked, verb, job_id=question.id)


def watch_answer(click: Question, answer_id: str) -> None:
    """Watch the search behind an answer, or else the trials that it cites."""
    if job_id := queue.id_for_click(f"{click.id}:watch"):
        jobs.manage_watches(click, BUTTON, answer_id, job_id=job_id)


def home_blocks(agent: ClinAgent, team: str, user: str) -> list[Block]:
    return shown.home(agent.watches.of(_person(team, user)))


def unwatch(agent: ClinAgent, team: str, user: str, watch_id: str) -> None:
    """The Home tab's button, which reaches only the person's own watches."""
    agent.watches.remove(_person(team, user), [watch_id])


def _person(team: str, user: str) -> str:
    return str(Destination(team, user, is_person=True))
