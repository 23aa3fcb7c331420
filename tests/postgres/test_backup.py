"""The manual's backup and restore, with PostgreSQL's own programs."""

import os
from pathlib import Path

from tests.fakes import manual
from tests.fakes.postgres import program, queue_is_empty
from tests.fakes.slack import bot_process


def test_a_dump_of_a_running_bot_restores_into_an_empty_database(
    workspace, url, postgres, tmp_path
):
    restored = postgres.new_database()
    path = f"{Path(program('pg_dump')).parent}:{os.environ['PATH']}"
    with bot_process(workspace):
        workspace.is_idle = lambda: queue_is_empty(url)
        root = workspace.mention("NCT99000001")
        workspace.replies_to(root)
        manual.run("pg_dump", PATH=path, BACKUP=str(tmp_path), NEW_DATABASE_URL=restored)

    with bot_process(workspace, {"DATABASE_URL": restored}):
        workspace.is_idle = lambda: queue_is_empty(restored)
        assert workspace.retry(root)
        workspace.mention("who sponsors it?", thread=root)
        _, follow_up = workspace.replies_to(root, at_least=2)
    assert "Northwind Pharma" in follow_up.text
