"""Phase 1: whether an answer is relevant, and whether it holds the expected facts."""

import re
from typing import Literal

from clinagent.agent.fallback import ANSWERED_BY_RULES
from clinagent.answer import Answer, Data
from clinagent.evaluation.questions import Expected, Question

LONGEST_ANSWER = 6000
FELL_BACK = "fell back to rules"

Verdict = Literal["right", "declined", "wrong", "failed", "unlabelled"]


class Mark(Data):
    verdict: Verdict
    relevant: bool
    faults: list[str]


def mark(question: Question, answers: list[Answer]) -> Mark:
    """The mark of a conversation's last answer. A breakdown in any turn fails it."""
    if fault := next(filter(None, map(breakdown, answers)), None):
        return Mark(verdict="failed", relevant=False, faults=[fault])
    answer, expect = answers[-1], question.expect
    looked_up = any(step.ok for turn in answers for step in turn.steps)
    if expect is None:
        is_relevant = looked_up and answer.status == "answered"
        return Mark(verdict="unlabelled", relevant=is_relevant, faults=[])
    faults = _faults(expect, answer)
    cites_one = any(each.id in expect.cites for each in answer.citations)
    is_on_topic = cites_one if expect.cites else looked_up or not faults
    missed: Verdict = "wrong" if answer.status == "answered" else "declined"
    return Mark(
        verdict=missed if faults else "right",
        relevant=is_on_topic and answer.status == _status(expect),
        faults=faults,
    )


def breakdown(answer: Answer) -> str | None:
    """Why this is no answer from the back end under test, if it is not."""
    if answer.status == "failed":
        return "failed"
    if any(notice.startswith(ANSWERED_BY_RULES) for notice in answer.notices):
        return FELL_BACK
    return None


def _status(expect: Expected) -> str:
    return "declined" if expect.declines else "answered"


def _faults(expect: Expected, answer: Answer) -> list[str]:
    text = _plain(answer.markdown)
    cited = {citation.id for citation in answer.citations}
    return [
        *(f"does not cite {name}" for name in expect.cites if name not in cited),
        *(f"lacks {g[0]!r}" for g in expect.contains if not any(_holds(text, s) for s in g)),
        *(f"holds {spelling!r}" for spelling in expect.absent if _holds(text, spelling)),
        *[f"is {answer.status}"] * (answer.status != _status(expect)),
        *["is too long"] * (len(answer.markdown) > LONGEST_ANSWER),
    ]


def _plain(text: str) -> str:
    """Without case, Markdown escapes and thousands separators."""
    return re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text.replace("\\", "")).casefold()


def _holds(text: str, wanted: str) -> bool:
    """A number matches only whole, and whatever its sign."""
    wanted = re.sub(r"^[-+\u2212](?=\d)", "", _plain(wanted))
    before = r"(?<!\d)(?<!\d\.)" if wanted[:1].isdigit() else ""
    after = r"(?!\.?\d)" if wanted[-1:].isdigit() else ""
    return bool(re.search(before + re.escape(wanted) + after, text))
