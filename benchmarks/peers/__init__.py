"""Our tools beside the bare API calls and BioMCP, on the recorded data in ../shared."""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figure import Figure, Table
from benchmarks.peers import namespace

RECORDS = "recorded data"
ROOT = Path(__file__).resolve().parents[2]
STAND_IN = ROOT.parent / "shared" / "tools" / "standin"
BIOMCP = ROOT / "build" / "biomcp" / "bin" / "biomcp"


def measure() -> Iterator[Figure | Table]:
    if not STAND_IN.exists():
        print("  Skipped: the recorded data is not in ../shared.")
        return
    command = namespace.command("benchmarks.peers.comparison")
    # Keys, proxies and settings stay behind.
    env = {"PATH": os.environ["PATH"]}
    done = subprocess.run(command, cwd=ROOT, env=env, stdout=subprocess.PIPE, check=True)
    results = json.loads(done.stdout)
    yield Table(**results["table"])
    yield from (Figure(**fields) for fields in results["figures"])
