"""Comparing "37 trials match, and 12 are recruiting" with what the tools counted."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise, permutations

from clinagent.answer import Count
from clinagent.check.rules.claim import Clause
from clinagent.check.rules.figure import Figure
from clinagent.check.rules.report import Ruling
from clinagent.check.rules.tallies import Statistic, Tally, find_traits, read_counts
from clinagent.records.words import stems

_PAPERS = r"papers|articles|publications|reviews|meta-analyses|abstracts"
_RECORDS = rf"trials|studies|RCTs|matches|records|{_PAPERS}"
_PEOPLE = r"patients|participants|people|adults|children|subjects|sites|events|deaths|arms"
_COUNTS_RECORDS = re.compile(
    rf"%?\)?(?: \([\d.]+%\))?(?: (?:out )?of(?: the| these| those| all)?(?: [\d,]+)?)?"
    rf"(?: (?!(?:{_PEOPLE}|in|of|on|for|from|with|across|and|the|to|vs)\b)[\w\-/]+,?){{0,6}}"
    rf" (?:{_RECORDS})\b",
    re.IGNORECASE,
)
_LABELLED = re.compile(rf"\b(?:{_RECORDS})(?: found| matching)?: $", re.IGNORECASE)
_COUNTS_OTHERS = re.compile(rf"(?:%? of(?: the)?)?[ \-](?:\w+ )?(?:{_PEOPLE}|patient|miles)\b")
_SELECTION_BEFORE = re.compile(
    r"\b(?:here are|show(?:ing|n)?|first|latest|read|saw)(?: the)? $", re.I
)
_SELECTION_AFTER = re.compile(r" (?:most \w+|\w{3,}est|shown|listed|below|above|examples?)\b")
_FINDING = re.compile(r"\b(?:found|there (?:are|were)|match\w*|lists|returned)\b", re.I)
_JOINT = re.compile(r"[;,:](?= )|\b(?:and|but|while|whereas|versus|vs|followed by|of which)\b")
# Words that do not narrow down what is being counted.
_NEUTRAL = stems(
    f"{_RECORDS} trial study paper i we there these those them they their it its this that which "
    "is are was were be been has have had found find match matching matched list lists listed "
    "return returned search registry registered clinicaltrials gov pubmed clinical total all "
    "overall altogether currently now still already so far only just about around roughly nearly "
    "over under more than out your criteria filters most common commonest largest group leads led "
    "lead top sponsor sponsored sponsors run runs funded started start began status phase year "
    "country site sites located testing test tests studying evaluating investigating involving "
    "another further followed while whereas but versus vs then next as per cent percent share "
    "number count account make up yes no published indexed linked among across from actively"
)


@dataclass(frozen=True)
class _Phrase:
    """The stretch of a sentence that says what one figure counts."""

    text: str
    traits: frozenset[str]
    other_words: frozenset[str]


class Counts:
    def __init__(self, counts: list[Count]) -> None:
        self._tallies, self._statistics = read_counts(counts)

    def labels_in(self, text: str) -> list[range]:
        """Where the text names something that was counted, such as the year 2020."""
        counted = {trait for tally in self._tallies for trait in tally.traits}
        return [span for span, trait in find_traits(text, self._tallies) if trait in counted]

    def _names_a_bucket(self, text: str) -> bool:
        buckets = {tally.bucket for tally in self._tallies if tally.bucket}
        return bool(buckets) and any(t in buckets for _, t in find_traits(text, self._tallies))

    def reads_as_a_breakdown(self, text: str) -> bool:
        """It has nothing but buckets and bare numbers: "completed (20), recruiting (12)"."""
        labels = self.labels_in(text)
        figures = [f for f in Clause(text).figures if not any(f.start in s for s in labels)]
        are_bare = all(f.role in ("value", "denominator") and f.unit in ("", "%") for f in figures)
        is_of_people = re.search(rf"{_PEOPLE}|enrol+(?:ed|ment)|\bn ?=", text, re.IGNORECASE)
        return bool(figures) and are_bare and not is_of_people and self._names_a_bucket(text)

    def rule(
        self, clause: Clause, figures: list[Figure], listed: Collection[int]
    ) -> dict[Figure, Ruling | None]:
        """A ruling on each figure, or None where it only numbers the records that are `listed`."""
        rulings: dict[Figure, Ruling | None] = {}
        for figure, phrase in self._phrases(clause.text, figures).items():
            ruling = self._statistic(figure, phrase, clause) or self._tally(figure, phrase, clause)
            is_a_total = ruling.verdict == "unsupported" and _FINDING.search(phrase.text)
            is_listed = figure.value in listed and counts_records(figure, clause.text)
            if _is_selection(figure, clause.text) or (is_listed and not is_a_total):
                rulings[figure] = ruling if ruling.verdict == "supported" else None
            elif None in rulings.values() and figure.role == "value" and not is_a_total:
                # "Of these three trials, two are recruiting" is not about the whole search.
                rulings[figure] = ruling if ruling.verdict == "supported" else _untied(figure)
            else:
                rulings[figure] = ruling
            if figure.of in rulings and figure.of and rulings[figure] is None:
                rulings[figure.of] = _untied(figure.of)
        return rulings | _shares_of_counts(rulings)

    def _phrases(self, text: str, figures: list[Figure]) -> dict[Figure, _Phrase]:
        traits = find_traits(text, self._tallies)
        joints = [
            joint.start()
            for joint in _JOINT.finditer(text)
            if not any(joint.start() in span for span, _ in traits)
        ]
        cuts = [0]
        for last, figure in pairwise(figures):
            between = [at for at in joints if last.end <= at < figure.start and text[at] != ":"]
            is_share = figure.unit != last.unit and text[last.end : figure.start].endswith(
                ("(", "or ")
            )
            cuts += between[-1:] if not is_share else []
        phrases: dict[Figure, _Phrase] = {}
        for start, end in pairwise([*cuts, len(text)]):
            named = [(span, trait) for span, trait in traits if start <= span.start < end]
            skipped = [span for span, _ in named] + [range(f.start, f.end) for f in figures]
            rest = "".join(
                " " if any(i in s for s in skipped) else text[i] for i in range(start, end)
            )
            words = frozenset(word for word in stems(rest) - _NEUTRAL if not word.isdecimal())
            phrase = _Phrase(text[start:end], frozenset(trait for _, trait in named), words)
            phrases |= {figure: phrase for figure in figures if start <= figure.start < end}
        return phrases

    def _statistic(self, figure: Figure, phrase: _Phrase, clause: Clause) -> Ruling | None:
        named = [s for s in self._statistics if re.search(rf"(?:{s.cue})\b", phrase.text, re.I)]
        is_of_size = re.search(rf"enrol|size|{_PEOPLE}", f"{clause.text} {clause.context}", re.I)
        if counts_records(figure, clause.text) or not is_of_size:
            named = [s for s in named if not s.label.startswith("Enrolment")]
        if not named or figure.unit:
            return None
        if match := next((s for s in named if figure.equals(s.value)), None):
            return _supported(_told(match))
        is_plain = phrase.other_words <= stems(
            f"median mean average enrolment enrollment {_PEOPLE}"
        )
        is_named = re.search(r"median|mean|average|\d (?:countries|sponsors)", phrase.text, re.I)
        if is_plain and is_named and not counts_records(figure, clause.text):
            return _unsupported(figure, _told(named[0]))
        return None

    def _tally(self, figure: Figure, phrase: _Phrase, clause: Clause) -> Ruling:
        fitting = self._fitting(figure, phrase, clause)
        for tally in fitting:
            values = self._shares(tally) if figure.unit == "%" else [tally.value]
            is_framed = tally.bucket or _FINDING.search(phrase.text) or _is_whole(figure, clause)
            is_qualified = re.search(r"\b(?:that|which|whose|where)\b", phrase.text)
            is_plain = not phrase.other_words or (is_framed and not is_qualified)
            if is_plain and any(map(figure.equals, values)):
                return _supported(_told(tally))
        if fitting and (figure.unit != "%" or self._shares(fitting[0])):
            # Whatever else the words say, a part cannot be larger than the whole.
            is_too_many = not figure.unit and all(figure.value > t.value for t in fitting)
            is_same_set = fitting[0].traits and fitting[0].traits <= phrase.traits
            is_loose = figure.hedge in ("more than", "less than")
            if not is_loose and (not phrase.other_words or (is_too_many and is_same_set)):
                return _unsupported(figure, _told(fitting[0]))
        return _untied(figure)

    def _fitting(self, figure: Figure, phrase: _Phrase, clause: Clause) -> list[Tally]:
        """The tallies that the phrase describes best, the latest first."""
        if figure.unit not in ("", "%") or _COUNTS_OTHERS.match(clause.text, figure.end):
            return []
        is_of_papers = re.search(_PAPERS, phrase.text, re.I) or not any(
            tally.noun == "trial" for tally in self._tallies
        )
        if is_of_papers and re.search(r"\btrials\b", phrase.text) and "PubMed" not in clause.text:
            is_of_papers = bool(re.search(_PAPERS, phrase.text, re.I))
        tallies = [t for t in reversed(self._tallies) if (t.noun == "paper") == bool(is_of_papers)]
        if _is_whole(figure, clause):
            return [t for t in tallies if not t.bucket] + [
                t for t in tallies if t.bucket in phrase.traits
            ]
        fitting = [
            tally
            for tally in [*tallies, *_sums(tallies, phrase.traits)]
            if phrase.traits <= tally.traits and (not tally.bucket or tally.bucket in phrase.traits)
        ]
        around = find_traits(f"{clause.text} {clause.context}", self._tallies)
        unsaid = {t: len(t.traits - {trait for _, trait in around}) for t in fitting}
        is_exact = 0 in unsaid.values() and phrase.traits
        return [t for t in fitting if not unsaid[t]] if is_exact else fitting

    def _shares(self, tally: Tally) -> list[float]:
        """The tally as a percentage of each set that it is part of."""
        wholes = [tally.total] if tally.bucket else []
        wholes += [t.value for t in self._tallies if not t.bucket and t.traits < tally.traits]
        return [100 * tally.value / whole for whole in wholes if whole]


def counts_records(figure: Figure, text: str) -> bool:
    """Whether the figure says in so many words that it is a number of trials or papers."""
    if figure.unit not in ("", "%") or figure.role not in ("value", "denominator"):
        return False
    if figure.step < 1 and not figure.unit:
        return False
    return bool(_COUNTS_RECORDS.match(text, figure.end) or _LABELLED.search(text, 0, figure.start))


def _is_whole(figure: Figure, clause: Clause) -> bool:
    """The 37 of "12 of the 37 are recruiting"."""
    before = clause.text[: figure.start]
    return figure.role == "denominator" or bool(re.search(r"[%)] of (?:the |all )?$", before))


def _is_selection(figure: Figure, text: str) -> bool:
    """ "Here are 5", "the 3 largest": how many the writer chose to show."""
    said = _SELECTION_BEFORE.search(text, 0, figure.start) or _SELECTION_AFTER.match(
        text, figure.end
    )
    return bool(said) and not figure.unit and figure.step == 1


def _sums(tallies: list[Tally], traits: frozenset[str]) -> list[Tally]:
    """ "Terminated or withdrawn" as one tally."""
    named = {tally.bucket: tally for tally in reversed(tallies) if tally.bucket in traits}
    parts = list(named.values())
    if len(parts) < 2 or len({(tally.heading, tally.filters) for tally in parts}) > 1:
        return []
    first, label = parts[0], " plus ".join(tally.label for tally in parts)
    if first.heading in ("country", "condition", "intervention"):
        return []
    value, filters = sum(tally.value for tally in parts), first.filters.union(named)
    return [Tally(label, value, first.noun, filters, first.bucket, first.heading, first.total)]


def _shares_of_counts(rulings: dict[Figure, Ruling | None]) -> dict[Figure, Ruling]:
    """Percentages that follow from two sound counts in the same clause."""
    verdicts = {figure: ruling.verdict for figure, ruling in rulings.items() if ruling}
    sound = [f.value for f, verdict in verdicts.items() if verdict == "supported" and not f.unit]
    return {
        figure: _supported(f"{part:,.0f} of {whole:,.0f} is {100 * part / whole:.1f}%")
        for figure, verdict in verdicts.items()
        if figure.unit == "%" and verdict == "unchecked"
        for part, whole in permutations(sound, 2)
        if part < whole and figure.equals(100 * part / whole)
    }


def _untied(figure: Figure) -> Ruling:
    return Ruling("unchecked", f'Nothing that was counted could be tied to "{figure.text}".')


def _told(count: Tally | Statistic) -> str:
    told = f'The count for "{count.label}" is {count.value:,.12g}'
    if isinstance(count, Tally) and count.bucket and count.total:
        return f"{told} ({100 * count.value / count.total:.1f}% of {count.total:,.0f})"
    return told


def _supported(told: str) -> Ruling:
    return Ruling("supported", f"{told}.", basis="count")


def _unsupported(figure: Figure, told: str) -> Ruling:
    return Ruling("unsupported", f"{told}, not {figure.text}{figure.unit}.", basis="count")
