"""The libraries that code may use: where they live, and loading them ahead of any run."""

import importlib
import importlib.util
import pkgutil
import sysconfig
import warnings
import zoneinfo
from contextlib import suppress
from pathlib import Path

import pandas as pd

from clinagent.analysis.sandbox import display
from clinagent.analysis.sandbox.execute import execute

# pandas keeps its strings in pyarrow when that happens to be installed.
PACKAGES = ("numpy", "pandas", "scipy", "dateutil", "tabulate", "tzdata", "pyarrow")
STANDARD = """
    _strptime bisect calendar collections csv datetime decimal difflib fractions functools heapq
    itertools json math operator pprint random re statistics string textwrap unicodedata
    encodings.ascii encodings.latin_1 encodings.unicode_escape
"""
# The parts that pandas and NumPy import only when a method first needs them.
LAZY = ("pandas.core", "pandas.io.formats", "numpy.lib", "numpy.ma", "numpy.char", "numpy.rec")
REHEARSAL = """
frame["day"] = pd.to_datetime(frame["day"])
print(frame.describe(), frame.to_markdown(), frame.query("size > 0").to_csv())
frame.groupby("name")["size"].sum()
"""

_zones: list[object] = []


def directories() -> list[Path]:
    """All that a child may read. Never `sys.path`: it can hold the project, and so its `.env`."""
    found = [Path(sysconfig.get_path("stdlib")), *map(Path, zoneinfo.TZPATH)]
    for package in PACKAGES:
        if (spec := importlib.util.find_spec(package)) and spec.origin:
            home = Path(spec.origin).parent
            found += [home, home.with_name(f"{package}.libs")]
    return [directory for directory in found if directory.is_dir()]


def load(*, everything: bool) -> None:
    """Load what most runs need, or `everything` they might if they will be able to open no file."""
    warnings.simplefilter("ignore")
    for name in (*PACKAGES, *STANDARD.split()):
        with suppress(ImportError):
            importlib.import_module(name)
    if everything:
        _load_lazy_modules()
        _load_time_zones()
    display.configure()
    execute(REHEARSAL, {"frame": pd.DataFrame({"name": ["a"], "size": [1], "day": ["2020-01-01"]})})


def _load_lazy_modules() -> None:
    for name in LAZY:
        package = importlib.import_module(name)
        for module in pkgutil.walk_packages(getattr(package, "__path__", []), f"{name}."):
            if ".tests" not in module.name:
                with suppress(ImportError):  # Some need packages that are optional.
                    importlib.import_module(module.name)


def _load_time_zones() -> None:
    # A zone stays cached only while something refers to it. pandas also uses the pure-Python class.
    for module in (zoneinfo, importlib.import_module("zoneinfo._zoneinfo")):
        _zones.extend(map(module.ZoneInfo, zoneinfo.available_timezones()))
