"""Judging words for an effect: significant or not, superior, higher or lower."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from clinagent.check.rules.abstract.figures import Ruling, p_values, quote
from clinagent.check.rules.abstract.mentions import Mention
from clinagent.check.rules.abstract.paper import Paper
from clinagent.check.rules.abstract.sentence import Sentence, Span
from clinagent.check.rules.abstract.series import kind_of
from clinagent.check.rules.abstract.tables import BETTER, FALL, LESS, MORE, RISE, WORSE
from clinagent.check.rules.abstract.terms import VAGUE
from clinagent.check.rules.claim import Judgement

ALPHA = 0.05
_TURN = re.compile(r"\b(?:but|whereas|while|although|though|however)\b|;(?![^()\[\]]*[)\]])")
_EFFECT = rf"{MORE}|{LESS}|{RISE}|{FALL}|{BETTER}|{WORSE}"
_NOT = r"(?:\b(?:not|no|neither|nor|without|failed to|short of|missed|lost)|n['’]t)"
_NO_EFFECT = re.compile(
    rf"{_NOT}(?: [\w\-]+){{0,3}}? (?:significan\w+|differ\w*|effects?|associat\w+|benefit|affect\w*"
    rf"|correlat\w+|related|linked|change[ds]?|{_EFFECT})\b"
    r"|\b(?:non-?|in)significant\w*|\bsimilar\b(?! to (?:prev|earlier|other))"
    r"|\b(?:comparable|unchanged|unaffected)\b",
    re.IGNORECASE,
)
_SIGNIFICANT = re.compile(
    r"(?<!clinically[ \-])\bsignificant(?:ly)?\b|statistical significance|\bsuperior(?= to)", re.I
)
_LINKED = r"(?:ly)?(?= correlat| associat| relat)"
_DIRECTION = re.compile(
    # "The shorter course" names a group, and claims nothing.
    rf"\b(?:(?<!the )(?<!\d or )(?:(?P<more>{MORE}|positive{_LINKED})"
    rf"|(?P<less>{LESS}|(?:negative|inverse){_LINKED}))|(?P<rise>{RISE})|(?P<fall>{FALL})"
    rf"|(?P<better>{BETTER})|(?P<worse>{WORSE}))\b"
    r"(?! than (?:\d|a (?:third|quarter|fifth)|half|one|two|three))",
    re.IGNORECASE,
)
_WAYS: dict[str | None, int] = {
    "more": 1,
    "rise": 1,
    "better": 1,
    "less": -1,
    "fall": -1,
    "worse": -1,
}
_AND = re.compile(r" and (?![^()]*\))")
# These as often describe who took part: "reduced ejection fraction", "elevated LDL".
_MODIFIERS = {"reduced", "elevated", "more", "less", "greater", "extended"}
_TIME_TO = re.compile(r"surviv|time to|-free|\blived?\b|\b(?:OS|[PDRE]FS)\b", re.IGNORECASE)
_AIM = re.compile(r"\b(?:whether|aim\w*|hypothes\w+|sought|may|might|could|unknown|unclear)\b|^To ")


@dataclass(frozen=True)
class Statement:
    """A stretch of a sentence that reports one finding."""

    sentence: Sentence
    span: Span

    def search(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.search(self.sentence.text, *self.span)

    def holds(self, mention: Mention) -> bool:
        start, end = self.span
        return mention.sentence is self.sentence and start <= mention.figure.start < end

    @property
    def terms(self) -> frozenset[str]:
        return self.sentence.terms(*self.span) - VAGUE

    @property
    def sides(self) -> tuple[frozenset[str], frozenset[str]]:
        """What it speaks of, and what that is compared with."""
        spans = [s for s in self.sentence.comparators if self.span[0] <= s[0] < self.span[1]]
        other = frozenset().union(*(self.sentence.terms(*span) for span in spans)) - VAGUE
        edges = [self.span[0], *(edge for span in spans for edge in span), self.span[1]]
        subject = frozenset().union(*map(self.sentence.terms, edges[::2], edges[1::2])) - VAGUE
        # Words on both sides, as in "high dose" and "low dose", tell nothing.
        return subject - other, other - subject


def judge_effects(claim: Sentence, rulings: list[Ruling], paper: Paper) -> Iterator[Judgement]:
    for said in _statements(claim):
        test = said.search(_NO_EFFECT) or said.search(_SIGNIFICANT)
        if not (words := test or said.search(_DIRECTION)):
            continue
        facts = [
            r.fact
            for r in rulings
            if r.fact and r.verdict == "supported" and said.holds(r.claim) and _is_result(r.claim)
        ]
        votes = _votes(said, facts, paper)
        agreed = {agrees for _, agrees in votes}
        if len(agreed) == 1:
            reason = f"The abstract says: {quote(votes[0][0].written)}"
            yield Judgement(*words.span(), "supported" if True in agreed else "unsupported", reason)
        elif "signific" in words[0].lower() or not (facts or words[0].lower() in _MODIFIERS):
            yield Judgement(*words.span(), "unchecked", "The abstract does not plainly say so.")


def _is_result(claim: Mention) -> bool:
    """Whether the figure could be the size of an effect, and not a dose or "two apples"."""
    figure = claim.figure
    is_small_count = kind_of(claim)[2] and figure.value < 5
    return figure.start not in claim.sentence.labels and not is_small_count


def _votes(said: Statement, facts: list[Mention], paper: Paper) -> list[tuple[Sentence, bool]]:
    """Each sentence of the abstract that bears on the statement, and whether it agrees."""
    denies = bool(said.search(_NO_EFFECT))
    is_test = denies or bool(said.search(_SIGNIFICANT))
    findings = _findings(said, paper)
    shown = [(fact.sentence, _is_significant(fact, paper)) for fact in facts if is_test]
    if (is_test or not facts) and all(found is None for _, found in shown):
        shown = [(f.sentence, _shows_effect(f, paper, strictly=is_test)) for f in findings]
    votes = [(sentence, found != denies) for sentence, found in shown if found is not None]
    if denies:
        # The figures beside a denial may belong to another finding of the same sentence.
        votes += [
            (f.sentence, True)
            for f in findings
            if f.search(_NO_EFFECT) and any(map(f.holds, facts))
        ]
    if denies or (votes and not any(agrees for _, agrees in votes)):
        return votes
    ways = [
        (finding.sentence, same)
        for finding in findings
        if not facts or any(map(finding.holds, facts))
        if (same := _same_way(said, finding)) is not None
    ]
    is_wrong_way = ways and not any(same for _, same in ways)
    return ways if is_wrong_way or not is_test else votes


def _statements(sentence: Sentence) -> list[Statement]:
    text = sentence.text
    cuts = {0, *(turn.start() for turn in _TURN.finditer(text)), len(text)}
    # "Lowered cholesterol and raised urate" is two findings.
    for one, following in pairwise(_DIRECTION.finditer(text)):
        joints = list(_AND.finditer(text, one.end() + 2, following.start()))
        if joints and _WAYS[one.lastgroup] != _WAYS[following.lastgroup]:
            cuts.add(joints[-1].start())
    return [Statement(sentence, span) for span in pairwise(sorted(cuts))]


def _findings(said: Statement, paper: Paper) -> list[Statement]:
    """The statements that use most of the claim's words, best first."""

    def worth(words: frozenset[str]) -> float:
        return sum(map(paper.rarity, words))

    wanted = said.terms & paper.vocabulary.known | {t for t in said.terms if t[0] in "#@$="}
    outcome = wanted - said.sentence.groups(wanted)
    scored = [
        (worth(wanted & finding.terms), finding)
        for sentence in paper.reports
        if not _AIM.search(sentence.text)
        for finding in _statements(sentence)
        if outcome & finding.terms
        if finding.search(_DIRECTION) or _shows_effect(finding, paper, strictly=False) is not None
    ]
    best, fittest = max(scored, key=lambda pair: pair[0], default=(0, said))
    # A finding need not repeat the title's words, so long as it has others of the claim's.
    if outcome & fittest.terms - paper.topic:
        needed = wanted - (paper.topic - fittest.terms)
    else:
        needed = wanted
    if best < 0.5 * worth(needed) + 0.25 * worth(said.terms - wanted):
        return []
    return [finding for score, finding in scored if score > best - 0.3]


def _is_significant(fact: Mention, paper: Paper) -> bool | None:
    tests = [fact] if fact.figure.role == "p" else p_values(fact, paper)
    if tests and not re.search(r"non-?inferior", fact.sentence.text):
        p = tests[0].figure
        is_below = p.value < ALPHA or (p.value == ALPHA and p.hedge == "less than")
        return None if p.value == ALPHA and not p.hedge else is_below and p.hedge != "more than"
    limits = [
        other.figure.value
        for other in paper.facts
        if other.sentence is fact.sentence and other.figure.role in ("lower", "upper")
        if (of := other.figure.of) and of.role == "ratio" and of.start == fact.figure.start
    ]
    return not min(limits) < 1 < max(limits) if limits[1:] and 1 not in limits else None


def _shows_effect(finding: Statement, paper: Paper, *, strictly: bool) -> bool | None:
    """Whether it reports an effect. Strictly, that takes a test or the word "significant"."""
    denies = finding.search(_NO_EFFECT)
    affirms = _SIGNIFICANT.search(_NO_EFFECT.sub("", finding.sentence.text[slice(*finding.span)]))
    if denies or affirms:
        return None if denies and affirms else not denies
    tests = {_is_significant(fact, paper) for fact in paper.facts if finding.holds(fact)} - {None}
    if len(tests) == 1:
        return tests.pop()
    return True if not strictly and not tests and finding.search(_DIRECTION) else None


def _direction(statement: Statement) -> tuple[str, int] | None:
    """The scale, and which way along it. "A smaller fall" is a way up."""
    words = list(_DIRECTION.finditer(statement.sentence.text, *statement.span))
    kinds = [word.lastgroup or "" for word in words]
    if statement.search(_TIME_TO):
        kinds = [{"better": "more", "worse": "less"}.get(kind, kind) for kind in kinds]
    ways = {("merit" if kind in ("better", "worse") else "size", _WAYS[kind]) for kind in kinds}
    if len(words) == 2 and kinds[0] in ("more", "less") and words[1].start() - words[0].end() < 25:
        scale = "merit" if kinds[1] in ("better", "worse") else "size"
        return f"change in {scale}", 1 if kinds[0] == "more" else -1
    return ways.pop() if len(ways) == 1 else None


def _same_way(said: Statement, finding: Statement) -> bool | None:
    claimed, found = _direction(said), _direction(finding)
    if not claimed or not found or claimed[0] != found[0] or finding.search(_NO_EFFECT):
        return None
    # A longer time to an event is a lower risk of it.
    if bool(said.search(_TIME_TO)) != bool(finding.search(_TIME_TO)):
        return None
    (subject, other), (its_subject, its_other) = said.sides, finding.sides
    is_turned = bool(subject & its_other), bool(other & its_subject)
    if other & its_other or not any(is_turned):
        return claimed == found
    return claimed != found if all(is_turned) else None
