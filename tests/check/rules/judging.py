"""The rules' verdicts on a text, given the invented records that it cites."""

from clinagent.check.rules import judge
from clinagent.records.study import parse_trial


def records(*studies):
    return {trial.id: trial for trial in map(parse_trial, studies)}


def verdicts(text, held):
    return [finding.verdict for finding in judge(text, held).values()]


def finding(sentence, trial):
    """On one sentence, cited to the trial."""
    (found,) = judge(f"{sentence.rstrip('.')} [{trial.id}].", {trial.id: trial}).values()
    return found


def choose(pair, side):
    """One of the two sentences in "It enrolled {4,200|2,400} patients."."""
    pieces = pair.replace("}", "{").split("{")
    return "".join(piece.split("|")[side] if "|" in piece else piece for piece in pieces)


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]
