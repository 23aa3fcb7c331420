"""`clinagent eval claims` scores a reader, with no service but the reader."""

import json

from clinagent.evaluation import claims
from tests.fakes.model import error


def shares(ran, name="openai:reader"):
    return [rate["share"] for rate in json.loads(ran.out)["readers"][name]["all"].values()]


def test_a_reader_that_is_always_right_gets_full_marks(clinagent, reader, registry, pubmed):
    reader.knows(claims.bundled())
    ran = clinagent("eval", "claims", "--json")

    assert json.loads(ran.out)["readers"]["openai:reader"]["missed"] == []
    assert shares(ran) == [1, 0, 1, 0]
    assert (len(reader.requests), registry.requests, pubmed.requests) == (6, [], [])


def test_a_reader_that_passes_anything_is_shown_up_beside_the_rules(clinagent, reader):
    ran = clinagent("eval", "claims", "--json", "-m", "openai:other", "-m", "none")
    caught, passed, *_ = shares(ran, "openai:other")
    assert (caught, passed > 0.5) == (0, True)
    assert shares(ran, "none")[0] > 0


def test_the_table_has_the_four_rates_and_says_who_wrote_the_sentences(clinagent):
    out = clinagent("eval", "claims").out
    for words in ("and caught", "but passed", "and passed", "but flagged", "model-written"):
        assert words in out


def test_a_reader_gets_no_credit_for_what_rules_do_in_its_place(clinagent, reader):
    reader.respond = "All of it looks fine."
    ran = clinagent("eval", "claims", "--json")
    assert shares(ran) == [0, 0, 0, 0]
    assert "could not be understood" in ran.err

    reader.respond = error(401)
    ran = clinagent("eval", "claims")
    assert (ran.code, ran.out) == (1, "")
