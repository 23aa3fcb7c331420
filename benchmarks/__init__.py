"""Speed and memory: `python -m benchmarks [NAME]` measures, and writes docs/benchmarks.md.

A benchmark is a module of this package with a function `measure` that yields `Figure`s, and
any `Table` of its own.
"""

import importlib
import pkgutil
from types import ModuleType


def by_name() -> dict[str, ModuleType]:
    names = (module.name for module in pkgutil.iter_modules(__path__) if module.name != "__main__")
    modules = {name: importlib.import_module(f"{__name__}.{name}") for name in names}
    return {name: module for name, module in modules.items() if hasattr(module, "measure")}
