"""Workers: each has an id of its own, and the jobs of one that is gone can be handed on."""

import sqlite3
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer

from clinagent.errors import ClinAgentError
from clinagent.records.text import count_of
from clinagent.settings import Settings
from clinagent.state import damage
from clinagent.state.databases import open_databases, scrub
from clinagent.state.formats import Schema

# DBOS resumes only jobs of its own version, which by default changes with every edit to the code.
APPLICATION_VERSION = "1"
# Long enough for the database to notice that a killed process has hung up.
CLAIM_SECONDS = 3
POSTGRES_POOL_SIZE = 8
# DBOS makes and migrates its own tables, and so far there are no others.
_SCHEMA = Schema(migrations=[""])

Lock = Callable[[str, float | None], AbstractContextManager[None]]


def path(settings: Settings) -> Path:
    """The queue's file, when it is in SQLite."""
    return settings.state_dir / "jobs.db"


def scrub_queue(settings: Settings) -> None:
    """PostgreSQL vacuums the queue's tables along with the rest."""
    if not settings.postgres_url:
        scrub(path(settings))


def configuration(settings: Settings, worker_id: str) -> DBOSConfig:
    config: DBOSConfig = {
        "name": "clinagent",
        "executor_id": worker_id,
        "application_version": APPLICATION_VERSION,
        "serializer": DBOSPortableJSONSerializer(),
        # Shutdown waits for the next poll, by default up to a second.
        "notification_listener_polling_interval_sec": 0.1,
        "use_listen_notify": False,
        "log_level": "WARNING",
    }
    if url := settings.postgres_url:
        return config | {"system_database_url": url, "sys_db_pool_size": POSTGRES_POOL_SIZE}
    _prepare(path(settings))
    return config | {"system_database_url": f"sqlite:///{path(settings)}"}


def _prepare(file: Path) -> None:
    damage.require_sound(file)
    with damage.explained(file):
        # It holds people's questions, and SQLite would make it readable by all.
        file.touch(mode=0o600)
        with closing(sqlite3.connect(file, timeout=30)) as queue:
            _SCHEMA.migrate(queue, file)


def lock_of(worker_id: str) -> str:
    return f"worker\n{worker_id}"


@contextmanager
def claim(lock: Lock, worker_id: str, otherwise: str) -> Iterator[None]:
    """Be the only process with this id. A second would run the first one's jobs over again."""
    with ExitStack() as held:
        try:
            held.enter_context(lock(lock_of(worker_id), CLAIM_SECONDS))
        except TimeoutError:
            raise ClinAgentError(
                f"A worker with the id “{worker_id}” is running. {otherwise} "
                "If its host has just gone down, try again in a minute."
            ) from None
        yield


def adopt(settings: Settings, worker_id: str | None) -> str:
    """Put a worker's unfinished jobs back in the queue, or with no id, say who has any."""
    with closing(open_databases(settings)) as databases, _not_working(settings):
        jobs = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
        counts = Counter(job.executor_id or "" for job in jobs)
        if worker_id is None:
            return _listing(counts)
        with claim(databases.lock, worker_id, "Stop it before adopting its jobs."):
            adopted = DBOS.recover_workflows([worker_id])
        if not adopted:
            raise ClinAgentError(f"“{worker_id}” has nothing to adopt. {_listing(counts)}")
        count = count_of(len(adopted), "job")
        return f"Put {count} of “{worker_id}” back in the queue, for any worker."


@contextmanager
def _not_working(settings: Settings) -> Iterator[None]:
    """The queue, under an id that has no jobs to recover, and taking none."""
    DBOS(config=configuration(settings, f"adopt-{uuid.uuid4().hex}"))
    try:
        DBOS.listen_queues([])
        DBOS.launch()
        yield
    finally:
        DBOS.destroy()


def _listing(counts: Counter[str]) -> str:
    if not counts:
        return "No worker has unfinished jobs."
    lines = (f"  {worker}: {count_of(count, 'job')}" for worker, count in sorted(counts.items()))
    return "\n".join(["Workers with unfinished jobs, running or not:", *lines])
