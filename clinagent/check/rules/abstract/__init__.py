"""Judging a clause against a paper's title and abstract."""

from clinagent.check.rules.abstract import series
from clinagent.check.rules.abstract.effects import judge_effects
from clinagent.check.rules.abstract.figures import Ruling, rule_on
from clinagent.check.rules.abstract.mentions import OWN, Mention
from clinagent.check.rules.abstract.paper import Paper, read_paper
from clinagent.check.rules.abstract.sentence import Sentence
from clinagent.check.rules.abstract.study import (
    judge_dates,
    judge_design,
    judge_funder,
    judge_phase,
)
from clinagent.check.rules.abstract.terms import VAGUE
from clinagent.check.rules.claim import Clause, Judgement
from clinagent.check.rules.fractions import find_multiples
from clinagent.records.article import Article

__all__ = ["judge"]


def judge(clause: Clause, article: Article) -> list[Judgement]:
    if article.is_citation_only:
        return _without_abstract(clause)
    paper = read_paper(article.title, article.abstract)
    about_study = [
        judgement
        for check in (judge_dates, judge_phase, judge_design, judge_funder)
        for judgement in check(clause, article, paper)
    ]
    if not article.abstract:
        return about_study + _without_abstract(clause)
    sentence = Sentence(clause.text, clause.figures, paper.vocabulary)
    rulings = _rule(sentence, clause.context, paper)
    return [
        *about_study,
        *(
            Judgement(r.claim.figure.start, r.claim.figure.end, r.verdict, r.reason)
            for r in rulings + _multiples(sentence, clause.context, paper)
        ),
        *judge_effects(sentence, rulings, paper),
    ]


def _rule(sentence: Sentence, context: str, paper: Paper) -> list[Ruling]:
    claims, _ = series.read(sentence, [], is_source=False)
    for claim in claims:
        _fill_silence(claim, paper.vocabulary.terms(context))
    return rule_on(claims, paper)


def _multiples(sentence: Sentence, context: str, paper: Paper) -> list[Ruling]:
    """ "Doubled" and "halved" are too loose to be called wrong, but can be borne out."""
    if not (multiples := find_multiples(sentence.text)):
        return []
    labels = [figure for figure in sentence.figures if figure.start in sentence.labels]
    figures = sorted(multiples + labels, key=lambda figure: figure.start)
    rulings = _rule(Sentence(sentence.written, figures, paper.vocabulary), context, paper)
    return [r for r in rulings if r.claim.figure in multiples and r.verdict == "supported"]


def _without_abstract(clause: Clause) -> list[Judgement]:
    reason = "There is no abstract to check it against."
    return [Judgement(figure.start, figure.end, "unchecked", reason) for figure in clause.figures]


def _fill_silence(claim: Mention, context: frozenset[str]) -> None:
    """Takes the group, or what is measured, from the context if the claim names none."""
    groups = claim.sentence.groups(context)
    if not claim.own - claim.groups - VAGUE:
        claim.weights.update(dict.fromkeys(context - groups, OWN))
    if not claim.groups and not claim.is_unplaced:
        claim.weights.update(dict.fromkeys(groups, OWN))
