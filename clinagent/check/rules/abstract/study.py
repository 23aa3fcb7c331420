"""Judging what a claim says of the study itself: its dates, phase and design."""

import re
from collections.abc import Iterator

from clinagent.check.rules.abstract.figures import quote
from clinagent.check.rules.abstract.paper import Paper
from clinagent.check.rules.abstract.terms import terms
from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.dates import find_dates
from clinagent.check.rules.figure import When
from clinagent.check.rules.wording import Trait, designs, phases
from clinagent.records.article import Article

_PUBLISHED = re.compile(r"(?:\b(?:publi\w+|appeared|came out)[^\d,;]{0,50}|et al\.?,? \(?)$", re.I)
_NAMES_PAPER = re.compile(r" (?:[\w\-]+ ){0,3}(?:paper|article|report|review|study|trial|analysis)")
_OPENS = re.compile(r"\b(?:from|between|since|(?:began|started|opened)(?: \w+)? (?:in|on)) $", re.I)
_CLOSES = re.compile(r"(?:\b(?:to|until|through|and|(?:ended|closed) (?:in|on)) |\d[-–])$", re.I)
_FUNDER = re.compile(
    r"(?<!not )\b(?:funded|sponsored|paid for|financed) by (?:the )?"
    r"([A-Z][\w&\-]+(?: [A-Z][\w&\-]+)*)"
)
_FUNDED = re.compile(r"\b(?:[Ff]unded|[Ss]ponsored) by ([^;.]+)")
_BLINDS: set[Trait] = {"single-blind", "double-blind", "triple-blind", "quadruple-blind"}
# What a trait rules out. The first of a pair does not go with the second, nor the second with it.
_CLASHES: list[tuple[Trait, Trait]] = [
    ("single-blind", "double-blind"),
    ("prospective", "retrospective"),
    ("crossover", "parallel"),
    ("observational", "randomized"),
    ("retrospective", "randomized"),
    ("cross-sectional", "randomized"),
    ("case-control", "randomized"),
    ("cohort", "randomized"),
    ("single-arm", "randomized"),
    ("single-arm", "placebo-controlled"),
    ("cross-sectional", "cohort"),
    ("case-control", "cohort"),
]
# Other evidence of a trait, in the abstract or in PubMed's labels for the paper.
_SIGNS: list[tuple[Trait, bool, str]] = [
    ("randomized", False, r"self-(?:assigned|selected)"),
    ("randomized", True, r"(?m)^Randomized Controlled Trial$"),
    ("placebo-controlled", True, r"\b(?:or|with|versus|vs\.?|to|matching) placebo|placebo group"),
    (
        "multicenter",
        True,
        r"(?m)^Multicenter Study$|\b(?:at|from|in) \d+ (?:hospitals|cent[er]+s|sites)",
    ),
    ("observational", True, r"(?m)^Observational Study$"),
    ("retrospective", True, r"[Rr]etrospective"),
    ("prospective", True, r"[Pp]rospective"),
    ("cohort", True, r"\b[Cc]ohort\b"),
    ("cross-sectional", True, r"[Cc]ross-[Ss]ectional"),
    ("double-blind", True, r"(?m)^Double-Blind Method$"),
]


def judge_dates(clause: Clause, article: Article, paper: Paper) -> Iterator[Judgement]:
    stated = [(when, s.text) for s in paper.reports for when in find_dates(s.text)]
    for said in clause.dates:
        span = said.start, said.end
        is_of_paper = _PUBLISHED.search(clause.text, 0, said.start)
        names_paper = _NAMES_PAPER.match(clause.text, said.end)
        right = [
            text
            for when, text in stated
            if said.first <= when.first and when.last <= said.last and not is_of_paper
            if _end(said, clause.text) * _end(when, text) >= 0
        ]
        published = f"PubMed dates the paper {article.published}."
        if right:
            yield Judgement(*span, "supported", f"The abstract says: {quote(right[0])}")
        elif article.year and (is_of_paper or names_paper):
            is_right = _is_publication_date(said, article)
            yield Judgement(*span, "supported" if is_right else "unsupported", published)
        elif said.first.year == article.year and not _end(said, clause.text) and not stated:
            yield Judgement(*span, "supported", published)
        elif stated and not any(
            w.first < said.first <= w.last or w.first <= said.last < w.last for w, _ in stated
        ):
            yield Judgement(*span, "unsupported", f"The abstract says: {quote(stated[0][1])}")


def judge_phase(clause: Clause, article: Article, paper: Paper) -> Iterator[Judgement]:
    stated = [p.phases for p in phases(_described(article, paper)) if not (p.denied or p.loose)]
    for said in phases(clause.text) if stated else []:
        fits = any(said.phases & one if said.loose else said.phases <= one for one in stated)
        reason = f"The paper describes a phase {'/'.join(sorted(stated[0]))} study."
        verdict = fits != said.denied
        yield Judgement(said.start, said.end, "supported" if verdict else "unsupported", reason)


def judge_design(clause: Clause, article: Article, paper: Paper) -> Iterator[Judgement]:
    if not (claims := designs(clause.text)):
        return
    text = _described(article, paper)
    stated = {(one.trait, one.holds): text[one.start : one.end] for one in designs(text)}
    signs = {(t, holds): sign[0] for t, holds, words in _SIGNS if (sign := re.search(words, text))}
    for said in claims:
        span = said.start, said.end
        agreeing = _evidence(said.trait, said.holds, stated) or signs.get((said.trait, said.holds))
        if agreeing and said.holds and (said.trait, False) in signs:
            yield Judgement(*span, "unchecked", "The paper says both.")
        elif agreeing:
            yield Judgement(*span, "supported", f"The paper says “{agreeing}”.")
        elif opposing := _evidence(said.trait, not said.holds, signs | stated):
            yield Judgement(*span, "unsupported", f"The paper says “{opposing}”.")
        else:
            yield Judgement(*span, "unchecked", "The abstract does not describe this.")


def judge_funder(clause: Clause, article: Article, paper: Paper) -> Iterator[Judgement]:
    if not (said := _FUNDER.search(clause.text)):
        return
    stated = [passage.text for passage in article.abstract if "fund" in passage.label.lower()]
    stated += _FUNDED.findall(paper.text)
    if not stated:
        yield Judgement(*said.span(1), "unchecked", "The abstract does not name a funder.")
        return
    initials = "".join(re.findall(r"[A-Z]", stated[0]))
    is_right = terms(said[1]) & terms(stated[0]) or said[1] in initials
    reason = f"The abstract names the funder: {quote(stated[0])}"
    yield Judgement(*said.span(1), "supported" if is_right else "unsupported", reason)


def _evidence(trait: Trait, holds: bool, stated: dict[tuple[Trait, bool], str]) -> str:
    """The paper's words from which it follows that the trait holds, or that it does not."""
    enough = [(trait, holds)]
    if trait == "blinded" and holds:
        enough += [(blind, True) for blind in sorted(_BLINDS)]
    if trait == "observational" and holds and ("randomized", True) not in stated:
        enough += [("cohort", True), ("case-control", True), ("cross-sectional", True)]
    if not holds:
        enough += [("blinded", False)] if trait in _BLINDS else []
        enough += [(b, True) for pair in _CLASHES for a, b in (pair, pair[::-1]) if a == trait]
    return next((stated[key] for key in enough if key in stated), "")


def _described(article: Article, paper: Paper) -> str:
    return "\n".join([*(s.text for s in paper.reports), *article.types, *article.subjects])


def _end(when: When, text: str) -> int:
    """-1 for the start of a period, 1 for its end, and 0 if the words do not say."""
    return -1 if _OPENS.search(text, 0, when.start) else bool(_CLOSES.search(text, 0, when.start))


def _is_publication_date(said: When, article: Article) -> bool:
    dates = find_dates(" ".join(article.published.split()[:2][::-1]))
    if not dates:
        return said.first.year == article.year
    return said.first <= dates[0].last and dates[0].first <= said.last
