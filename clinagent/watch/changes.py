"""What changed between a snapshot and fresh records. Nothing here fetches or stores."""

from collections.abc import Iterator, Sequence

from clinagent.records import ids
from clinagent.records.article import Article
from clinagent.records.text import clip
from clinagent.records.trial import Reference, Trial
from clinagent.watch import landscape
from clinagent.watch.model import NOT_GIVEN, Change, Facts, Snapshot

SITES_NAMED = 5
SITE_CHARACTERS = 120

Update = tuple[Snapshot, list[Change]]


def in_trial(old: Snapshot, trial: Trial | None, articles: Sequence[Article] | None) -> Update:
    """None stands for a service that gave no fresh answer, whose part stays as it was."""
    facts = Facts.of(trial) if trial else old.facts
    if old.facts and facts and facts.updated < old.facts.updated:
        facts, trial = old.facts, None
    changes = list(_in_facts(old.facts, facts)) if old.facts and facts else []
    cited = reports_of(trial)
    titles = {pmid: reference.citation for pmid, reference in cited.items()}
    retracted = {pmid for pmid, reference in cited.items() if reference.retracted}
    for article in articles or ():
        titles[article.pmid] = article.cited_as
        if "retracted" in article.warnings:
            retracted.add(article.pmid)
    papers = dict(old.papers)
    for pmid, title in titles.items():
        was_retracted = old.papers.get(pmid)
        papers[pmid] = bool(was_retracted) or pmid in retracted
        if was_retracted is None and (old.has_searched_pubmed or pmid in cited):
            what = "New paper, already retracted" if papers[pmid] else "New paper"
            changes.append(Change(what=what, new=title, record=ids.article_id(pmid)))
        elif was_retracted is False and papers[pmid]:
            changes.append(Change(what="Paper retracted", new=title, record=ids.article_id(pmid)))
    has_searched = old.has_searched_pubmed or articles is not None
    return Snapshot(facts=facts, papers=papers, has_searched_pubmed=has_searched), changes


def reports_of(trial: Trial | None) -> dict[str, Reference]:
    """The papers that its record lists as its own, by PMID."""
    return {r.pmid: r for r in trial.references if r.pmid and not r.is_background} if trial else {}


def in_search(old: Snapshot, trials: Sequence[Trial]) -> Update:
    known = set(old.matches)
    new = [trial for trial in trials if trial.id not in known]
    changes = [
        Change(what="New match", new=f"{t.status_text} · {t.full_title}", record=t.id) for t in new
    ]
    return Snapshot(matches=[*old.matches, *(trial.id for trial in new)]), changes


def in_landscape(old: Snapshot, matching: Sequence[Trial], others: Sequence[Trial]) -> Update:
    """`others` matched once: a trial that stops is no longer among the recruiting ones."""
    snapshot, new_matches = in_search(old, landscape.largest_first(matching))
    held, changes = landscape.compared(old.held, [*matching, *others])
    return snapshot.model_copy(update={"held": held}), [*changes, *new_matches]


def in_papers(old: Snapshot, new: Sequence[str], articles: Sequence[Article]) -> Update:
    """`articles` are the records of the first few new PMIDs."""
    titles = {a.pmid: f"{a.warning}. " * bool(a.warning) + a.cited_as for a in articles}
    changes = [
        Change(what="New paper", new=titles.get(pmid, ""), record=ids.article_id(pmid))
        for pmid in new
    ]
    return Snapshot(matches=[*old.matches, *new]), changes


def _in_facts(old: Facts, new: Facts) -> Iterator[Change]:
    yield from _differing("Status", old.status, new.status)
    if new.why_stopped:
        yield from _differing("Why it stopped", old.why_stopped, new.why_stopped)
    posted = {True: "posted", False: "not posted"}
    yield from _differing("Results", posted[old.has_results], posted[new.has_results])
    for name, day in new.dates.items():
        yield from _differing(name, old.dates.get(name, NOT_GIVEN), day)
    yield from _differing("Enrolment", old.enrollment, new.enrollment)
    yield from _in_outcomes(old.primary_outcomes, new.primary_outcomes)
    yield from _in_sites(old.sites, new.sites)


def _differing(what: str, old: str, new: str) -> Iterator[Change]:
    if _folded(old) != _folded(new):
        yield Change(what=what, old=old, new=new)


def _in_outcomes(old: list[str], new: list[str]) -> Iterator[Change]:
    removed, added = _absent(old, new), _absent(new, old)
    # With more than one of each, pairing them would be a guess.
    if len(removed) == len(added) == 1:
        yield Change(what="Primary outcome", old=removed[0], new=added[0])
    else:
        yield from (Change(what="Primary outcome removed", new=title) for title in removed)
        yield from (Change(what="Primary outcome added", new=title) for title in added)


def _in_sites(old: dict[str, str], new: dict[str, str]) -> Iterator[Change]:
    groups = {
        "Sites added": _absent(list(new), list(old)),
        "Sites removed": _absent(list(old), list(new)),
    }
    before = {_folded(name): status for name, status in old.items()}
    for name, status in new.items():
        was = before.get(_folded(name), status)
        # The registry blanks every site's status when a trial stops recruiting.
        if status and status != was:
            groups.setdefault(f"Sites, {was or 'no status'} → {status}", []).append(name)
    for what, names in groups.items():
        if names:
            named = "; ".join(clip(name, SITE_CHARACTERS) for name in names[:SITES_NAMED])
            more = f"; and {len(names) - SITES_NAMED:,} more" if names[SITES_NAMED:] else ""
            yield Change(what=f"{what} ({len(names):,})", new=named + more)


def _absent(texts: list[str], others: list[str]) -> list[str]:
    present = set(map(_folded, others))
    return [text for text in texts if _folded(text) not in present]


def _folded(text: str) -> str:
    """A change of capitals or spacing is not news."""
    return " ".join(text.casefold().split())
