"""Runs the benchmarks, and prints each figure beside its target."""

import argparse
import importlib
import pkgutil
import sys

import benchmarks


def main() -> int:
    found = (module.name for module in pkgutil.iter_modules(benchmarks.__path__))
    modules = {n: importlib.import_module(f"benchmarks.{n}") for n in found if n != "__main__"}
    measures = {name: it.measure for name, it in modules.items() if hasattr(it, "measure")}
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("name", nargs="?", choices=measures, help="default: all of them")
    chosen = parser.parse_args().name
    missed = False
    for name in [chosen] if chosen else measures:
        print(f"{name} ({getattr(modules[name], 'RECORDS', 'generated records')})", flush=True)
        for figure in measures[name]():
            print(f"  {figure}", flush=True)
            missed |= figure.is_missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
