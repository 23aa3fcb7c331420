"""An answer's steps in brief: as a streamed plan, and folded away in a posted reply."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from bot.chat.layout.reasoning import purpose_of
from bot.slack.blocks.text import Block, inert, plain_text
from clinagent.answer import Progress, Step
from clinagent.styled.text import clip

Chunk = dict[str, str]

MAX_TASKS = 20
FOLDED_STEPS = 6
TITLE_BYTES = 120
RESULT_BYTES = 160
WORKING = "Looking it up…"


def thread_title(question: str) -> str:
    return clip(inert(question), TITLE_BYTES)


def folded(steps: Sequence[Step]) -> list[Block]:
    """Small enough to add to a full message. The modal has the rest."""
    if not steps:
        return []
    lines = [
        f"{number}. {clip(purpose_of(step), TITLE_BYTES)}\n"
        f"{'' if step.ok else 'Failed: '}{clip(step.result, RESULT_BYTES)}"
        for number, step in enumerate(steps[:FOLDED_STEPS], start=1)
    ]
    if len(steps) > FOLDED_STEPS:
        lines.append(f"And {len(steps) - FOLDED_STEPS} more, under “Show reasoning”.")
    children = [{"type": "context", "elements": [plain_text(line.strip())]} for line in lines]
    folding = {"is_collapsible": True, "default_collapsed": True}
    title = plain_text(_heading(len(steps)))
    return [{"type": "container", "title": title, **folding, "child_blocks": children}]


class Plan:
    """The steps so far, and which of them Slack has yet to hear of."""

    def __init__(self, question_id: str) -> None:
        self._question_id = question_id
        self._count = 0
        self._tasks: dict[int, Chunk] = {}
        self._sent: dict[int, Chunk] = {}

    def note(self, news: Progress) -> None:
        self._count = max(self._count, news.index + 1)
        if news.index >= MAX_TASKS:
            return
        task = {"type": "task_update", "id": f"{self._question_id}:{news.index}"}
        task["title"] = clip(inert(purpose_of(news.step)), TITLE_BYTES) or "Step"
        task["status"] = ("complete" if news.step.ok else "error") if news.done else "in_progress"
        # Slack adds to a task's output where it replaces the rest, so only the last is sent.
        if news.done and (result := inert(news.step.result)):
            task["output"] = clip(result, RESULT_BYTES)
        self._tasks[news.index] = task

    def has_news(self) -> bool:
        return bool(self._unsent())

    @contextmanager
    def sending(self) -> Iterator[list[Chunk]]:
        """The news, which counts as sent unless the block raises."""
        unsent = self._unsent()
        opening = [] if self._sent else [{"type": "plan_update", "title": WORKING}]
        yield [*opening, *unsent.values()]
        self._sent |= unsent

    def closing(self) -> list[Chunk]:
        return [{"type": "plan_update", "title": _heading(self._count)}, *self._unsent().values()]

    @property
    def size(self) -> int:
        return sum(len("".join(task.values()).encode()) for task in self._tasks.values())

    def _unsent(self) -> dict[int, Chunk]:
        # A copy, because steps are noted from another thread.
        return {n: task for n, task in self._tasks.copy().items() if task != self._sent.get(n)}


def _heading(count: int) -> str:
    return f"How I got this: {count} step{'' if count == 1 else 's'}"
