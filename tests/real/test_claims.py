"""The checker on labelled sentences about real records."""

from tests.real.score_claims import judged, share


def test_false_sentences_are_caught_and_true_ones_are_kept(shared):
    claims = judged(shared / "acceptance" / "claims.jsonl")
    assert share(claims, False, "supported") <= 0.03
    assert share(claims, False, "unsupported") >= 0.90
    assert share(claims, True, "unsupported") <= 0.05
    assert share(claims, True, "supported") >= 0.80
