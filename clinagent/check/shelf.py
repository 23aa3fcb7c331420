"""The records that a check needs, kept parsed and indexed so that the next check starts warm."""

import threading
import time
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass, field

from clinagent.check.index import Index
from clinagent.facts import AnyRecord, facts_of
from clinagent.records.article import Article
from clinagent.records.kinds import keys_by_kind
from clinagent.sources import SourceError, Sources
from clinagent.sources.cache import LIFETIME
from clinagent.sources.found import Found, by_name

Record = AnyRecord

MOST_KEPT = 64
# Each full text costs a request of its own.
MOST_TEXTS = 10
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
    indexes: dict[str, Index] = field(default_factory=dict)


class Shelf:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._lock = threading.Lock()
        self._kept: OrderedDict[str, tuple[float, Record, Index]] = OrderedDict()

    def fetch(self, record_ids: Iterable[str]) -> Fetched:
        """The records by the id or alias that was asked for, in one batch for each service."""
        wanted = list(dict.fromkeys(record_ids))
        fetched = self._held(wanted)
        due = [id_ for id_ in wanted if id_ not in fetched.records]
        for kind, keys in keys_by_kind(due).items():
            batch = list(map(kind.id_of, keys))
            try:
                found = self._sources.of[kind].read(keys, _MAX_AGE, whole=True)
            except SourceError as error:
                found = Found([], 0, None, caveat=str(error))
            read = {id_: record for id_, record in by_name(found.records).items() if id_ in batch}
            fetched.records |= read
            fetched.indexes |= {id_: Index(facts_of(record)) for id_, record in read.items()}
            fetched.absent.update(map(kind.id_of, found.missing))
            unread = set(batch) - read.keys() - fetched.absent
            fetched.failures |= dict.fromkeys(unread, found.caveat)
            if not found.caveat:
                self._keep(read, fetched)
        return fetched

    def add_full_texts(
        self, fetched: Fetched, record_ids: Iterable[str], *, only_saved: bool
    ) -> None:
        """Give these papers their open text. With `only_saved`, only those read before."""
        pmc = self._sources.pmc
        papers = {i: r for i in record_ids if isinstance(r := fetched.records.get(i), Article)}
        due = [i for i, paper in papers.items() if paper.pmc_id and not paper.full_text]
        for id_ in [i for i in due if not only_saved or pmc.has_saved(papers[i].pmc_id)][
            :MOST_TEXTS
        ]:
            if (paper := pmc.with_text(papers[id_]).records[0]).full_text:
                fetched.records[id_], fetched.indexes[id_] = paper, Index(facts_of(paper))

    def _held(self, record_ids: list[str]) -> Fetched:
        oldest, held = time.time() - KEPT_FOR, Fetched()
        with self._lock:
            kept = {id_: self._kept[id_] for id_ in record_ids if id_ in self._kept}
        for id_, (at, record, index) in kept.items():
            if at > oldest:
                held.records[id_], held.indexes[id_] = record, index
        return held

    def _keep(self, record_ids: Iterable[str], fetched: Fetched) -> None:
        with self._lock:
            for id_ in record_ids:
                self._kept[id_] = time.time(), fetched.records[id_], fetched.indexes[id_]
                self._kept.move_to_end(id_)
            while len(self._kept) > MOST_KEPT:
                self._kept.popitem(last=False)
