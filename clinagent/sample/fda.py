"""The sample's label and application, in openFDA's place."""

import tomllib
from pathlib import Path

from clinagent.sources.fda.service import Keep, Page


class SampleFda:
    """Gives all its records to any search. Whoever asks picks out those that fit."""

    def search(self, path: str, request: dict[str, str], keep: Keep) -> Page:
        written = tomllib.loads(Path(__file__).with_name("fda.toml").read_text(encoding="utf-8"))
        records = list(filter(None, map(keep, written[Path(path).stem])))
        return Page(records=records, total=len(records), unsent=0, as_of="")

    def close(self) -> None:
        """It holds nothing open."""
