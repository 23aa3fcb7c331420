"""When the model gives no answer: what the asker is told, and how long it is left alone."""

import math
import time

from langgraph.store.base import BaseStore

from clinagent import markup
from clinagent.agent.failures import QUOTA_PAUSE, ModelError
from clinagent.answer import Draft
from clinagent.records.text import count_of
from clinagent.settings import ModelChoice
from clinagent.state.collection import Collection
from clinagent.state.formats import Format, digest

ANSWERED_BY_RULES = "Answered by rules, without the model."
NOR_BY_RULES = "I could not answer by rules either."

_OUTAGES = Collection(("outages",), Format("An outage"), is_disposable=True)


class Outage:
    """One model's latest lasting failure. It is stored, since each `ask` is a new process."""

    def __init__(self, store: BaseStore, choice: ModelChoice, role: str = "") -> None:
        """A model may fail in one `role`, such as reading a long text, and serve in another."""
        self._store = store
        # Whoever changes one of these is trying to end the outage, and should not have to wait.
        key = choice.key and choice.key.get_secret_value()
        self._name = digest(f"{choice} {choice.url} {key} {choice.timeout}{role}")

    def note(self, error: ModelError) -> None:
        if error.pause:
            outage = {"reason": str(error), "until": time.time() + error.pause}
            _OUTAGES.put(self._store, self._name, outage)

    def current(self) -> ModelError | None:
        """The failure to report without calling the model, if its pause has not run out."""
        outage = _OUTAGES.get(self._store, self._name)
        if outage is None:
            return None
        left = outage["until"] - time.time()
        # More than the longest pause means that the clock has been set back.
        if not 0 < left <= QUOTA_PAUSE:
            return None
        wait = count_of(math.ceil(left / 60), "minute")
        return ModelError(f"{outage['reason']} It will not be asked again for {wait}.")


def end_outages(store: BaseStore) -> None:
    """Let the next question go to the model, however lately it failed."""
    for outage in list(_OUTAGES.items(store)):
        _OUTAGES.delete(store, outage.key)


def in_place_of_the_model(draft: Draft, error: ModelError, *, looked_up: bool) -> Draft:
    """The rules' draft, saying why it is not the model's. A search that finds nothing counts."""
    if draft.status == "answered" or (draft.status == "declined" and looked_up):
        notices = [f"{ANSWERED_BY_RULES} {error}", *draft.notices]
        return draft.model_copy(update={"notices": notices})
    text = markup.paragraphs(markup.escape(f"{error} {NOR_BY_RULES}"), draft.text)
    return draft.model_copy(update={"text": text, "status": "failed"})
