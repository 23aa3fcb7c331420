"""Charts and exports as files, with a line that says where each went."""

import itertools
import re
from pathlib import Path
from typing import TYPE_CHECKING

from clinagent.cli import display
from clinagent.errors import ClinAgentError

if TYPE_CHECKING:
    from clinagent import Answer, ClinAgent


def save_charts(agent: "ClinAgent", answer: "Answer", folder: Path) -> bool:
    """Whether all were saved."""
    try:
        for chart in answer.charts:
            name = "-".join(re.findall(r"[a-z0-9]+", chart.title.lower()))[:60] or "chart"
            path = _write(folder / f"{name}.png", agent.draw(chart), replace=False)
            display.note(f"Saved the chart “{chart.title}” to {path}")
    except ClinAgentError as error:
        display.say(str(error), stderr=True)
        return False
    return True


def save_export(
    agent: "ClinAgent",
    answer: "Answer",
    choice: str,
    path: Path | None,
    folder: Path,
    *,
    replace: bool,
) -> bool:
    """Whether it was saved. Given no path, or only a folder, it takes a name of its own."""
    from clinagent.exports import CHOICES

    format, all_matches = CHOICES[choice]
    try:
        export = agent.export(answer, format, all_matches=all_matches)
        if path is None or path.is_dir():
            path, replace = (path or folder) / export.filename, False
        display.note(f"Saved {_write(path, export.data, replace=replace)}: {export.note}")
    except ClinAgentError as error:
        display.say(f"No {format.upper()} file was saved. {error}", stderr=True)
        return False
    return True


def _write(path: Path, data: bytes, *, replace: bool) -> Path:
    """Unless it may replace a file, a name that is taken gets a number."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
        free = path
        while True:
            try:
                with free.open("wb" if replace else "xb") as file:
                    file.write(data)
                return free
            except FileExistsError:
                free = next(numbered)
    except OSError as error:
        raise ClinAgentError(f"{path} could not be written: {error.strerror}.") from None
