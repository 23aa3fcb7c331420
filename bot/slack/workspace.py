"""What a workspace has been found to lack, so that each reply need not find out again."""

import logging
import time
from typing import Literal

from langgraph.store.base import BaseStore

from clinagent.state.collection import Collection
from clinagent.state.formats import Format

Feature = Literal["sessions", "streams", "newer blocks", "newer blocks in private", "blocks"]

# Plans and settings change, and trying again costs one refused call.
REMEMBERED_SECONDS = 6 * 60 * 60
_LACKING = Collection(("lacking",), Format("A missing feature"), is_disposable=True)

log = logging.getLogger(__name__)


class Abilities:
    """A store that fails costs a reply only this shortcut."""

    def __init__(self, store: BaseStore, team: str) -> None:
        self._store, self._team = store, team

    def has(self, feature: Feature) -> bool:
        try:
            lack = _LACKING.get(self._store, f"{self._team}:{feature}")
            return lack is None or time.time() - lack["found"] > REMEMBERED_SECONDS
        except Exception as error:
            log.warning("What the workspace lacks could not be read (%s).", type(error).__name__)
            return True

    def lacks(self, feature: Feature) -> None:
        log.info("Workspace %s lacks %s, so replies go without.", self._team, feature)
        try:
            _LACKING.put(self._store, f"{self._team}:{feature}", {"found": time.time()})
        except Exception as error:
            log.warning("What the workspace lacks could not be saved (%s).", type(error).__name__)
