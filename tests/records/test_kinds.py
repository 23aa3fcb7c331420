"""Each kind of record is found, cited, linked and counted through its row in one table."""

import pytest

from clinagent.records import ids, kinds
from clinagent.sources.pmc import KNOWN_PAPER
from tests.fakes.openfda import VELATRA

EXAMPLES = {
    kinds.TRIAL: "NCT99000001",
    kinds.PAPER: "PMID 99000001",
    kinds.FULL_TEXT: KNOWN_PAPER,
    kinds.LABEL: VELATRA,
    kinds.APPLICATION: "FDA application 990001",
}


@pytest.mark.parametrize("kind", kinds.KINDS, ids=lambda kind: kind.noun)
def test_a_record_of_each_kind_is_found_by_its_link_and_cited(agent, fda, kind):
    record_id = EXAMPLES[kind]
    assert [each for each in kinds.KINDS if each.owns(record_id)] == [kind]
    answer = agent.ask(ids.url_of(record_id))
    assert (answer.citations[0].id, answer.citations[0].url) == (record_id, ids.url_of(record_id))
    assert f"[{kinds.as_shown(record_id)}]({ids.url_of(record_id)})" in answer.markdown
    assert kind.source in [covered.source for covered in answer.coverage]


def test_an_id_of_no_known_kind_gets_no_link():
    with pytest.raises(ValueError, match="not a record's id"):
        ids.url_of("ISRCTN12345678")
