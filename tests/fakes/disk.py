"""What a test has left on disk."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path


def stored():
    """Every byte of every file, and every row of every database."""
    found = []
    for path in Path(os.environ["CLINAGENT_DATA_DIR"]).rglob("*.db"):
        with closing(sqlite3.connect(path, timeout=30)) as database:
            tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            for (table,) in tables.fetchall():
                found += map(repr, database.execute(f'SELECT * FROM "{table}"'))
    # By another process, because closing a file here would drop this one's SQLite locks on it.
    files = [path for path in Path.cwd().rglob("*") if path.is_file()]
    found.append(subprocess.run(["cat", *files], capture_output=True).stdout.decode("latin-1"))
    return "\n".join(found).lower()
