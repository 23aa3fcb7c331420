"""Which question a thread is running, its stream, and whether someone has pressed Stop.

All of it is in the store, since Stop or a recovered job can reach any process.
"""

from langgraph.store.base import BaseStore

from bot.chat.question import Question
from clinagent.state.collection import Collection
from clinagent.state.formats import Format, digest

_FORMAT = Format("A running question")
_RUNS = Collection(("runs",), _FORMAT, is_disposable=True)
# Apart from the run, so that saving a stream can never overwrite a Stop.
_STOPS = Collection(("stops",), _FORMAT, is_disposable=True)


def stop(store: BaseStore, conversation: str) -> None:
    """Flag the question that is running there now, if any, and no later one."""
    if run := _RUNS.get(store, digest(conversation)):
        _STOPS.put(store, digest(conversation), run)


class Run:
    def __init__(self, store: BaseStore, question: Question) -> None:
        self._store, self._question = store, question
        self._key = digest(question.place.conversation)

    def begin(self) -> str | None:
        """Returns the stream that an interrupted attempt at this question left open."""
        earlier = _RUNS.get(self._store, self._key)
        if earlier and earlier["question"] == self._question.id:
            stream: str | None = earlier["stream"]
            return stream
        self.save(stream=None)
        return None

    def save(self, stream: str | None) -> None:
        owner = {"asker": self._question.place.user, "question": self._question.id}
        _RUNS.put(self._store, self._key, {**owner, "stream": stream})

    def is_stopped(self) -> bool:
        flag = _STOPS.get(self._store, self._key)
        return flag is not None and flag["question"] == self._question.id

    def end(self) -> None:
        _RUNS.delete(self._store, self._key)
        _STOPS.delete(self._store, self._key)
