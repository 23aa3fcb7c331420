"""The table to show when the model's own words about a record could not be posted."""

from collections.abc import Sequence

from clinagent.answer import Table
from clinagent.records import ids
from clinagent.records.kinds import TRIAL
from clinagent.records.parts import Part
from clinagent.records.trial import Trial
from clinagent.records.words import stems
from clinagent.sources import SourceError, Sources
from clinagent.tools import comparison
from clinagent.tools.sections import harms, results
from clinagent.tools.sections.focus import Focus

MOST_TRIALS = 3


def own_tables(
    words: str, cited: Sequence[str], offered: Sequence[Table], sources: Sources
) -> list[Table]:
    """For each cited trial, its table that best fits the words. With no citation, any offered."""
    nct_ids = TRIAL.keys_among(cited)[:MOST_TRIALS]
    try:
        parts = {Part.PROTOCOL, Part.RESULTS, Part.HARMS}
        trials = sources.registry.lookup(nct_ids, parts).records if nct_ids else []
    except SourceError:
        trials = []
    if trials:
        return [_closest(words, _tables_of(trial)) for trial in trials]
    usable = [table for table in offered if not table.computed]
    return [_closest(words, usable)] if usable and not cited else []


def _tables_of(trial: Trial) -> list[Table]:
    """The primary outcome first, so that it wins a tie."""
    tables = []
    for section in (results.section(trial, Focus()), harms.section(trial, Focus())):
        tables += [*section.tables, *(block.table for block in section.blocks if block.table)]
    facts = comparison.compare([trial], f"{trial.id}-record")
    return [*tables, facts.model_copy(update={"title": "As registered", "note": ""})]


def _closest(words: str, tables: Sequence[Table]) -> Table:
    # Short words such as "all" and "any" are in many titles by chance.
    wanted = {word for word in stems(ids.without_ids(words)) if len(word) > 3}

    def fit(table: Table) -> int:
        labels = " ".join([table.title, *table.columns, *(row[0] for row in table.text_rows)])
        return len(wanted & stems(labels))

    return max(tables, key=fit)
