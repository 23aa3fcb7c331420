"""A watch on a real trial, across a real update of its record."""

from tests.fakes.watching import check, told


def test_a_trial_that_starts_recruiting_is_reported_once_across_restarts(standin, slack, bot):
    standin.older(True)
    assert "(not yet recruiting)" in told(slack, "watch NCT07166991")
    assert check(slack) == []
    standin.older(False)
    bot.restart()
    (digest,) = check(slack)
    assert "Status: Not yet recruiting → Recruiting" in digest.text
    assert digest.links["NCT07166991"] == "https://clinicaltrials.gov/study/NCT07166991"
    assert check(slack) == []
    bot.restart()
    assert check(slack) == []
    assert sum("→ Recruiting" in post.text for post in slack.posts) == 1
