"""Runs the benchmarks, prints each figure beside its target, and writes them into the manual."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import benchmarks
from benchmarks import manual
from benchmarks.figure import Figure


def main(arguments: Sequence[str] | None = None, page: Path = manual.PAGE) -> int:
    modules = benchmarks.by_name()
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("name", nargs="?", choices=modules, help="default: all of them")
    chosen = parser.parse_args(arguments).name
    missed = False
    for name in [chosen] if chosen else modules:
        print(f"{name} ({getattr(modules[name], 'RECORDS', 'generated records')})", flush=True)
        results = []
        for result in modules[name].measure():
            print(f"  {result}" if isinstance(result, Figure) else result, flush=True)
            missed |= isinstance(result, Figure) and result.is_missed
            results.append(result)
        # One that was skipped keeps its last figures.
        if results:
            manual.write(page, name, results)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
