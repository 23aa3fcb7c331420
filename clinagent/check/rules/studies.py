"""Records grouped by the study that they describe, and the names that a sentence calls it by."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from clinagent.check.shelf import Record
from clinagent.records.article import Article
from clinagent.records.trial import Trial

_ACRONYM = re.compile(r"\(([A-Z][A-Za-z]*[A-Z]{2}[\w\- ]{0,14})\)")
_NOT_A_DRUG = re.compile(
    r"placebo|matching|standard|usual|control|comparator|tablets?|capsules?|injection|therapy"
    r"|treatment|group|solution|infusion|active|saline|vehicle|intervention|care|oral|dose|high"
)


@dataclass(frozen=True, eq=False)
class Study:
    """A trial with the papers cited beside it, or a paper alone. Any of them may back a claim."""

    records: tuple[Record, ...]

    @property
    def id(self) -> str:
        return self.records[0].id

    @cached_property
    def titles(self) -> set[str]:
        """Its acronyms and its first author, as they are written."""
        names = set()
        for record in self.records:
            names.update(_ACRONYM.findall(record.title))
            if isinstance(record, Trial):
                names.add(record.acronym)
            else:
                names.update(author.rpartition(" ")[0] for author in record.authors[:1])
        return {name for name in names if len(name) > 2}

    @cached_property
    def drugs(self) -> set[str]:
        names = [
            name.lower()
            for record in self.records
            if isinstance(record, Trial)
            for drug in record.interventions
            for name in (drug.name, *drug.other_names)
        ]
        words = {word for name in names for word in re.findall(r"[a-z]{5,}", name)}
        return {word for word in words if not _NOT_A_DRUG.fullmatch(word)}


@dataclass(frozen=True)
class Mention:
    """Where a sentence points to studies, by citation or by name."""

    start: int
    end: int
    studies: tuple[Study, ...]


def studies_of(records: Iterable[Record]) -> list[Study]:
    distinct = list({record.id: record for record in records}.values())
    trials = [record for record in distinct if isinstance(record, Trial)]
    groups: dict[str, list[Record]] = {}
    for record in distinct:
        owners = [t.id for t in trials if isinstance(record, Article) and _reports(record, t)]
        for owner in owners or [trials[0].id if len(trials) == 1 else record.id]:
            groups.setdefault(owner, []).append(record)
    return [
        Study(tuple(sorted(group, key=lambda record: isinstance(record, Article))))
        for group in groups.values()
    ]


def named_in(text: str, studies: Sequence[Study], by_drug: bool = True) -> list[Mention]:
    """Where the text names one of the studies: by title if it can, or else by its own drug."""
    by_title = _mentions(text, {study: study.titles for study in studies})
    named = {mention.studies[0] for mention in by_title}
    drugs = _mentions(text, {study: study.drugs for study in studies if by_drug})
    mentions = by_title + [mention for mention in drugs if mention.studies[0] not in named]
    return sorted(mentions, key=lambda mention: mention.start)


def _reports(article: Article, trial: Trial) -> bool:
    return trial.id in article.nct_ids or any(r.pmid == article.pmid for r in trial.references)


def _mentions(text: str, names: dict[Study, set[str]]) -> list[Mention]:
    found: list[Mention] = []
    lowered = text.lower()
    pairs = [(name, study) for study, own in names.items() for name in own]
    # The longest first, or "STEP" would take "STEP-HFpEF".
    for name, study in sorted(pairs, key=lambda pair: (-len(pair[0]), pair[0])):
        words = re.findall(r"\w+", name.lower())
        if not words or words[0] not in lowered or sum(name in own for own in names.values()) > 1:
            continue
        for match in re.finditer(rf"\b{'[ –-]?'.join(words)}\b", text, re.IGNORECASE):
            is_common_word = match[0].islower() and not name.islower()
            if not is_common_word and all(
                match.end() <= other.start or other.end <= match.start() for other in found
            ):
                found.append(Mention(match.start(), match.end(), (study,)))
    return found
