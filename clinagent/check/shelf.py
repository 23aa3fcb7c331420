"""The records that a check needs, kept parsed so that the next check starts warm."""

import threading
import time
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass, field

from clinagent.records.article import Article
from clinagent.records.ids import article_id, is_trial, pmid_of
from clinagent.records.parts import WHOLE
from clinagent.records.trial import Trial
from clinagent.sources import SourceError, Sources
from clinagent.sources.cache import LIFETIME

Record = Trial | Article

MOST_KEPT = 64
KEPT_FOR = 600.0
# Only a copy with this long still to live is taken, so that none outlives the cache's own.
_MAX_AGE = LIFETIME - KEPT_FOR


@dataclass
class Fetched:
    """What became of each id."""

    records: dict[str, Record] = field(default_factory=dict)
    absent: set[str] = field(default_factory=set)
    """The service says that there is no such record."""
    failures: dict[str, str] = field(default_factory=dict)
    """Why a record could not be read."""


class Shelf:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._lock = threading.Lock()
        self._kept: OrderedDict[str, tuple[float, Record]] = OrderedDict()

    def fetch(self, record_ids: Iterable[str]) -> Fetched:
        """The records by the id or alias that was asked for, in one batch for each service."""
        wanted = list(dict.fromkeys(record_ids))
        fetched = Fetched(self._held(wanted))
        due = [id_ for id_ in wanted if id_ not in fetched.records]
        for read, batch in (
            (self._read_trials, [id_ for id_ in due if is_trial(id_)]),
            (self._read_articles, [id_ for id_ in due if not is_trial(id_)]),
        ):
            try:
                caveat = read(batch, fetched) if batch else ""
            except SourceError as error:
                caveat = str(error)
            unread = set(batch) - fetched.records.keys() - fetched.absent
            fetched.failures |= dict.fromkeys(unread, caveat)
            if not caveat:
                self._keep({id_: fetched.records[id_] for id_ in batch if id_ in fetched.records})
        return fetched

    def _read_trials(self, nct_ids: list[str], fetched: Fetched) -> str:
        found = self._sources.registry.lookup(nct_ids, WHOLE, _MAX_AGE)
        for trial in found.records:
            fetched.records |= dict.fromkeys({trial.id, *trial.aliases} & set(nct_ids), trial)
        fetched.absent.update(found.missing)
        return found.caveat

    def _read_articles(self, record_ids: list[str], fetched: Fetched) -> str:
        pubmed = self._sources.pubmed
        found = pubmed.lookup([pmid_of(id_) for id_ in record_ids], _MAX_AGE)
        articles = [*found.records, *pubmed.as_cited(found.missing)]
        fetched.records |= {article.id: article for article in articles}
        fetched.absent |= set(map(article_id, found.missing)) - fetched.records.keys()
        return found.caveat

    def _held(self, record_ids: list[str]) -> dict[str, Record]:
        oldest = time.time() - KEPT_FOR
        with self._lock:
            kept = {id_: self._kept[id_] for id_ in record_ids if id_ in self._kept}
        return {id_: record for id_, (at, record) in kept.items() if at > oldest}

    def _keep(self, records: dict[str, Record]) -> None:
        with self._lock:
            for id_, record in records.items():
                self._kept[id_] = time.time(), record
                self._kept.move_to_end(id_)
            while len(self._kept) > MOST_KEPT:
                self._kept.popitem(last=False)
