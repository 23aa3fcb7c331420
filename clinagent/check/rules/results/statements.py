"""Cutting a clause into statements, each about one topic."""

import re
from dataclasses import dataclass
from itertools import pairwise

from clinagent.check.rules.claim import Clause
from clinagent.check.rules.figure import Figure
from clinagent.check.rules.numbers import find_figures
from clinagent.check.rules.phrases import cue
from clinagent.check.rules.results import cues
from clinagent.check.rules.results.index import ResultsIndex, Subject
from clinagent.check.rules.results.labels import results_and_labels
from clinagent.check.rules.results.terms import Time, times_in
from clinagent.check.rules.results.vocabulary import DEMOGRAPHIC
from clinagent.records.units import unit_after

_TEST = cue(r"\b(?:superiority|non[- ]?inferiority)\b")
_SERIOUSNESS = frozenset({"serious", "nonserious"})


@dataclass(frozen=True)
class Statement:
    text: str
    """The whole clause, which offsets count from."""
    start: int
    end: int
    context: str
    subject: Subject
    figures: list[Figure]
    """Those that report a result."""
    labels: list[Figure]
    """Those that pick out the topic or the arm: time points, thresholds and doses."""

    @property
    def words(self) -> str:
        return self.text[self.start : self.end]

    def before(self, figure: Figure) -> str:
        return self.text[self.start : figure.start]

    def after(self, figure: Figure) -> str:
        """What follows the figure and its unit."""
        return self.text[unit_after(self.text, figure.end)[1] : self.end]


def statements_in(clause: Clause, index: ResultsIndex) -> list[Statement]:
    text = index.unnamed(clause.text)
    figures, labels = results_and_labels(_figures_in(text, index), text, index)
    wording = index.arm_titles.sub(lambda title: " " * len(title[0]), text)
    for role in ("control", "active"):
        wording = cues.ROLES[role].sub(lambda name: " " * len(name[0]), wording)
    # Outcomes have "Superiority" in their titles, but a finding of it names none of them.
    wording = _TEST.sub(lambda name: " " * len(name[0]), wording)
    for figure in figures:
        end = unit_after(text, figure.end)[1]
        wording = wording[: figure.start] + " " * (end - figure.start) + wording[end:]
    cuts = [0, *_cuts(text, wording, figures, index), len(text)]
    statements: list[Statement] = []
    for start, end in pairwise(cuts):
        own = [figure for figure in figures if start <= figure.start < end]
        marks = [label for label in labels if start <= label.start < end]
        words, terms = text[start:end], index.terms(wording[start:end])
        times = times_in(wording[start:end]) or tuple(
            Time(mark.value, mark.unit) for mark in marks if mark.role == "time point"
        )
        earlier = statements[-1].subject if statements else None
        context = index.terms(clause.context)
        if earlier and not index.known(terms) - index.arm_words:
            terms |= earlier.terms
        if not index.known(terms) - index.conditions - index.arm_words:
            terms |= context
        # "Serious events included pneumonia (3%) and sepsis (1%)."
        if not terms & _SERIOUSNESS and (not earlier or cues.INTRODUCES.search(text[:start])):
            terms |= (earlier.terms if earlier else context) & _SERIOUSNESS
        is_change = bool(cues.CHANGE.search(words) or "change" in terms) or any(
            f.value < 0 for f in own
        )
        subject = Subject(
            terms=terms | {"change"} if is_change else terms,
            times=times or (earlier.times if earlier else times_in(clause.context)),
            at_baseline=bool(cues.AT_BASELINE.search(text[:end])) and not times,
            is_change=is_change,
            is_analysed=any(figure.role in ("ratio", "p") for figure in own)
            or bool(cues.TESTED.search(words)),
            population=index.terms(" ".join(cues.POPULATION.findall(words))) & index.conditions,
        )
        statements.append(Statement(text, start, end, clause.context, subject, own, marks))
    return statements


def _figures_in(text: str, index: ResultsIndex) -> list[Figure]:
    """An arm called "Fixed Ratio Combination" does not make the next figure a ratio."""
    untitled = index.arm_titles.sub(lambda title: "_" * len(title[0]), text)
    titled = [f for f in find_figures(text) if untitled[f.start] == "_"] if untitled != text else []
    uncoded = index.code_names.sub(lambda name: "_" * len(name[0]), untitled)
    return [*find_figures(uncoded), *titled]


def _cuts(text: str, wording: str, figures: list[Figure], index: ResultsIndex) -> list[int]:
    """Where the words move on to another topic or time point, with a claim on either side."""
    findings = [
        m.start() for way in (*cues.FINDINGS.values(), cues.EFFECT_VERB) for m in way.finditer(text)
    ]
    values = [figure for figure in figures if figure.role in ("value", "ratio", "p")]
    claims = sorted([*findings, *(figure.start for figure in values)])
    breaks = [m.end() for m in cues.BREAK.finditer(text) if not _is_bracketed(text, m.start())]
    cuts = [0]
    for previous, claim in pairwise(claims):
        between = [at for at in breaks if previous < at <= claim]
        # What follows a bare "versus" is the other side of the same comparison.
        if not between or cues.BARE_VERSUS.fullmatch(text, between[-1], claim):
            continue
        strong = [at for at in between if re.search(r"(?:; |but|while|whereas)$", text[:at])]
        joins = [at for at in between if text[:at].endswith("and")]
        # "Lowered the risk of death, infarction or stroke by 26%" is one statement.
        is_list = not strong and not any(text[:at].endswith(", and") for at in joins)
        if is_list and previous in findings and text[:claim].endswith(" by "):
            continue
        cut = (strong or joins or between)[0]
        end = next((at for at in breaks if at > claim), len(text))
        left, lead, right = (
            index.known(index.terms(wording[a:b])) - index.arm_words
            for a, b in ((cuts[-1], cut), (cut, claim), (cut, end))
        )
        earlier = [figure for figure in values if cuts[-1] <= figure.start < cut]
        # "71% on the drug and 53% on placebo responded" is one statement.
        is_second_arm = (
            not lead - left
            and 0 < len(earlier) <= 2
            and _names_an_arm(text[claim:end], index)
            and _names_an_arm(text[cuts[-1] : cut], index)
        )
        is_later = (
            not is_second_arm and times_in(wording[cuts[-1] : cut]) and times_in(wording[cut:end])
        )
        if (
            (left and right - left - _of_people(wording[claim:end], index) and not is_second_arm)
            or is_later
            or (left and lead and lead != left and strong)
        ):
            cuts.append(cut)
    return cuts[1:]


def _of_people(words: str, index: ResultsIndex) -> frozenset[str]:
    """The terms of a closing "in men with diabetes", which start no new topic."""
    closing = cues.IN_WHOM.search(words)
    return index.terms(closing[0]) & (index.conditions | DEMOGRAPHIC) if closing else frozenset()


def _names_an_arm(words: str, index: ResultsIndex) -> bool:
    return bool(
        index.terms(words) & index.arm_words
        or any(role.search(words) for role in cues.ROLES.values())
        or any(cues.UNKNOWN_ARM.match(words, m.end()) for m in re.finditer(r"\d%?", words))
    )


def _is_bracketed(text: str, position: int) -> bool:
    return text.count("(", 0, position) > text.count(")", 0, position)
