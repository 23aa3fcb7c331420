"""The labelled data for patient-to-trial matching, and its own scorer."""

import gzip
import importlib.util
import json
from collections import defaultdict
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "data" / "matching"
STUDIES = FOLDER / "studies.jsonl.gz"


def rows(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file if line.strip()]


def write(path, lines):
    Path(path).write_text("".join(json.dumps(line) + "\n" for line in lines))


def grades(half):
    """Each patient's graded trials, for the patients who have any above 0."""
    graded = defaultdict(dict)
    for line in (half / "qrels.tsv").read_text().splitlines()[1:]:
        patient, nct_id, grade = line.split("\t")
        graded[patient][nct_id] = int(grade)
    return {patient: trials for patient, trials in graded.items() if any(trials.values())}


def baselines():
    spec = importlib.util.spec_from_file_location("baselines", FOLDER / "baselines.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
