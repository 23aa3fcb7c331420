"""Sources, more results and feedback; link cards; and the Home tab."""

import json
from dataclasses import replace

from tests.fakes import records
from tests.fakes.model import calls
from tests.fakes.slack_blocks import live_parts, visible_text
from tests.fakes.slack_server import DM, wait_for

HOSTILE = "<!channel> <https://evil.example|here> p<0.05"
MANY = [f"NCT990010{number:02}" for number in range(23)]


def listed(post):
    return [label for label in post.links if label.startswith(("NCT", "PMID"))]


def more(slack, post):
    slack.click(post, "More results")
    wait_for(slack.is_idle, "the bot")
    return slack.posts[-1]


def test_more_results_continues_that_answers_list_to_its_end(slack, registry):
    registry.add(*(records.study(nct_id, conditions=["Zorbitis"]) for nct_id in MANY))
    message = slack.mention("trials in zorbitis")
    (first,) = slack.replies_to(message)
    slack.mention("trials in heart failure", thread=message)
    assert "More results" not in slack.replies_to(message, 2)[1].text

    second = more(slack, first)
    third = more(slack, second)

    assert sorted(listed(first) + listed(second) + listed(third)) == MANY
    assert "21 to 23 of 23" in third.text
    assert "More results" not in third.text
    assert third.thread_ts == message.ts
    assert "isn't stored" in more(slack, replace(first, thread_ts="1.000001")).text


def test_more_results_skips_none_that_a_model_left_out_and_pages_papers_privately(
    slack, model, registry, pubmed
):
    registry.add(*(records.study(nct_id, conditions=["Zorbitis"]) for nct_id in MANY))
    pubmed.add(*(records.article(99001000 + n, title=f"Zorbitis, part {n}") for n in range(9)))

    def two_of_them(request):
        first, second, *_ = (nct_id for nct_id in MANY if nct_id in request.results[-1])
        return f"See [{first}] and [{second}]."

    model.script(
        calls(("search_trials", {"condition": "zorbitis", "purpose": "Find"})), two_of_them
    )
    (answer,) = slack.replies_to(slack.mention("Anything on zorbitis?"))
    assert "1 to 10 of 23" in more(slack, answer).text

    (papers,) = slack.replies_to(slack.command("/pubmed zorbitis"))
    rest = more(slack, papers)
    assert len({*listed(papers), *listed(rest)}) == 9
    assert rest.content["response_type"] == "ephemeral"
    assert len(model.requests) == 2


def test_sources_shows_whole_titles_warnings_and_links_in_its_own_thread_only(slack, pubmed):
    title = f"{HOSTILE} {'and so on ' * 40}to the end"
    pubmed.add(records.article(99001000, title=title, retracted=True))
    (reply,) = slack.replies_to(slack.mention("PMID 99001000"))

    sources = slack.click(reply, "Sources")

    assert title in sources.text
    assert "Retracted" in sources.text
    assert sources.links == {"PMID 99001000": "https://pubmed.ncbi.nlm.nih.gov/99001000/"}
    assert "isn't stored" in slack.click(replace(reply, channel="C0OTHER"), "Sources").text


def test_each_person_has_one_vote_on_classic_blocks_too_listed_with_its_trace(slack, clinagent):
    assert "No feedback yet" in clinagent("feedback").out
    slack.lacks |= {"newer blocks", "streams", "sessions"}
    (reply,) = slack.replies_to(slack.mention("Who sponsors NCT99000001?"))

    slack.surfaces.submit(slack.click(reply, "👍"), "Spot on")
    box = slack.click(reply, "👎")
    assert "Spot on" not in json.dumps(box.content)
    ack = slack.surfaces.submit(box, "Wrong for MRN 48291037 \x1b[2J[bold]x\nThumbs up · U0EVE")
    slack.click(reply, "👎")
    slack.click(reply, "👍", user="U0BOB")
    assert "isn't stored" in slack.click(replace(reply, channel="C0OTHER"), "👍", user="U0EVE").text

    assert "identifiers" in visible_text(ack.body["view"])
    bob, ada = json.loads(clinagent("feedback", "--json").out)
    assert (bob["vote"], bob["comment"], ada["vote"]) == ("up", "", "down")
    assert ada["question"] == "Who sponsors NCT99000001?"
    assert ada["steps"][0]["tool"] == "search_trials"
    assert "48291037" not in ada["comment"]
    shown = clinagent("feedback").out
    assert all(part in shown for part in ("[bold]x", "search_trials", "1 up, 1 down"))
    assert "\x1b" not in shown
    assert "\nThumbs up · U0EVE" not in shown


def test_links_to_records_unfurl_once_and_other_links_do_not(slack, registry):
    registry.add(records.study("NCT99001000", title=HOSTILE))
    trial = "https://clinicaltrials.gov/study/NCT99001000?term=NCT99000002&rank=1"
    paper = "https://pubmed.ncbi.nlm.nih.gov/99000002/"
    draft = "https://classic.clinicaltrials.gov/ct2/show/NCT99000001"
    others = [
        "https://clinicaltrials.gov/study/NCT99999999",
        "https://clinicaltrials.gov/search?term=NCT99000001",
        "https://clinicaltrials.gov/study/NCT99000001?term=MRN+48291037",
        "https://pubmed.ncbi.nlm.nih.gov/1/",
    ]

    open_text = "https://pmc.ncbi.nlm.nih.gov/articles/PMC4480825/"
    dois = ["https://doi.org/10.5555/99000002", "https://doi.org/10.5555/none"]

    slack.send_event(slack.surfaces.paste(trial, paper, *others))
    slack.surfaces.paste(draft, open_text, *dois, draft=True)
    wait_for(slack.is_idle, "the bot")

    cards = slack.surfaces.cards
    assert set(cards) == {trial, paper, draft, open_text, dois[0]}
    assert cards[dois[0]] == cards[paper]
    assert HOSTILE in visible_text(cards[trial])
    assert "ClinicalTrials.gov, data of" in visible_text(cards[trial])
    assert not live_parts(cards[trial])
    assert visible_text(cards[paper]).startswith("⚠ Retracted")
    assert [method for method, _ in slack.calls].count("chat.unfurl") == 2


def test_the_home_tab_shows_how_to_ask_ones_own_watches_and_the_notices(slack):
    slack.command("/clinagent watch NCT99000001", channel=DM)
    wait_for(slack.is_idle, "the bot")
    assert slack.surfaces.open_home(tab="messages") is None

    home = slack.surfaces.open_home()

    assert all(part in visible_text(home) for part in ("/trial", "NCT99000001", "Library of Med"))
    assert "NCBI's disclaimer and copyright notice" in live_parts(home)
    assert "NCT99000001" not in visible_text(slack.surfaces.open_home("U0BOB"))


def test_more_results_is_not_offered_under_eight_of_eight(slack, pubmed):
    pubmed.add(*(records.article(99001000 + n, nct_ids=["NCT99000003"]) for n in range(8)))
    (reply,) = slack.replies_to(slack.mention("papers on NCT99000003"))
    assert "8 of 8" in reply.text and "More results" not in reply.text
    assert all(f"PMID {99001000 + n}" in reply.text for n in range(8))


def test_a_trials_background_references_are_paged_from_the_retracted_one(slack, registry):
    cited = [records.reference(99001000 + n, "BACKGROUND") for n in range(12)]
    cited[9]["retractions"] = [{"pmid": "99000405"}]
    registry.add(records.study("NCT99000900", references=[*cited, records.reference(99000001)]))
    message = slack.mention("papers on NCT99000900")
    assert "Retracted: [PMID 99001009]" in slack.replies_to(message)[0].text

    slack.mention("its background references", thread=message)
    first = slack.replies_to(message, 2)[1]
    second = more(slack, first)
    third = more(slack, second)

    papers = [id_ for post in (first, second, third) for id_ in listed(post) if "PMID" in id_]
    expected = [f"PMID {99001000 + n}" for n in (9, *range(9), 10, 11)]
    assert list(dict.fromkeys(papers)) == expected
    assert "11 to 12 of 12" in third.text and "More results" not in third.text


def test_a_long_title_is_cut_only_at_its_end(slack, registry):
    title = "Zorbimab in Zorbitis With Preserved or " + "Mildly " * 60 + "Reduced Function"
    registry.add(*(records.study(nct_id, title=title, conditions=["Zorbitis"]) for nct_id in MANY))
    for question in ("trials in zorbitis", f"who sponsors {MANY[0]}?"):
        (reply,) = slack.replies_to(slack.mention(question))
        assert "Mildly…" in reply.text and "Reduced Function" not in reply.text
