"""Every bot that a test starts has a new SQL engine, which would compile the same statements."""

from contextlib import contextmanager


class _AcrossEngines(dict):
    """SQLAlchemy's keys open with the engine's own dialect. These have only its name."""

    def get(self, key, default=None):
        return super().get((key[0].name, *key[1:]), default)

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


_COMPILED = _AcrossEngines()


@contextmanager
def shared():
    from sqlalchemy import Engine, event

    def share(connection):
        connection.execution_options(compiled_cache=_COMPILED)

    event.listen(Engine, "engine_connect", share)
    try:
        yield
    finally:
        event.remove(Engine, "engine_connect", share)
