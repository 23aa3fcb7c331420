"""Teams, against Microsoft's schemas and activities recorded from a live bot."""

import json
from functools import cache

import jsonschema
import pytest

from bot.chat.platform import File
from bot.teams import package
from bot.teams.cards import pictures, prompts
from clinagent.screening.request import Form
from tests.fakes.slack import bot_process
from tests.fakes.teams import Sent
from tests.fakes.teams_cards import cards_of, check_card, text_of
from tests.fakes.teams_server import APP_ID
from tests.real.answers import about_every_trial

TRIAL = "NCT03057951"


def recorded(shared, name):
    return json.loads((shared / "data" / "teams" / f"{name}.json").read_text())


@pytest.fixture(scope="module")
def validate(shared):
    """Checks a card by the schema. That is slow, so each shape of element is checked once."""
    validator = jsonschema.Draft6Validator(recorded(shared, "schemas/adaptive-card-1.5"))

    def shape(value):
        """Without its words, which the schema leaves free, or a list's repeats."""
        if isinstance(value, list):
            return list({repr(each): each for each in map(shape, value)}.values())
        if isinstance(value, dict):
            return {
                name: "" if name in ("text", "url") and isinstance(each, str) else shape(each)
                for name, each in value.items()
            }
        return value

    @cache
    def check(card):
        validator.validate(json.loads(card))

    def validated(card):
        # Teams's own extension, which renderers read and the schema lacks.
        frame = {name: value for name, value in card.items() if name != "msteams"}
        for element in shape(card["body"]):
            if element["type"] == "Table":
                # Or each table's own widths would have its rows checked again.
                check(json.dumps(frame | {"body": [element | {"rows": []}]}))
                element |= {"columns": []}
            check(json.dumps(frame | {"body": [element]}))

    return validated


def test_every_card_of_every_trial_fits_the_size_limit_and_the_schema(
    shared, standin, shared_sandbox, validate
):
    for trial, answer in about_every_trial(shared, shared_sandbox):
        cards = cards_of(answer)
        assert trial in "".join(map(text_of, cards)), answer.question
        for card in cards:
            validate(card)


def test_so_do_evidence_charts_worksheets_and_prompts(agent, standin, validate):
    counted = agent.ask("chart heart failure trials by phase", "teams:t:a:1:personal-0")
    findings = agent.check(f"{TRIAL} enrolled 5,000 patients. Its hazard ratio was 0.79.")
    worksheet = agent.screen("", form=Form(conditions=["heart failure"], age=72), limit=50)
    cards = [
        *cards_of(counted.model_copy(update={"findings": findings})),
        *cards_of(worksheet),
        pictures.card(File("a.png", agent.draw(counted.charts[0]), "Title", "Figures")),
        *prompts.how_to_ask(),
        *prompts.confirm_forget("teams:ada"),
        *prompts.screening_form(agent.settings),
    ]
    for card in cards:
        check_card(card)
        validate(card)
    with pytest.raises(jsonschema.ValidationError):
        validate(cards[0] | {"body": [{"type": "RichTextBlock", "inlines": [{"text": 1}]}]})


def test_recorded_activities_get_the_right_replies(shared, standin, teams):
    def replies(name, count, **changes):
        activity = recorded(shared, f"fixtures/{name}") | {"serviceUrl": teams.service_url}
        sent = teams.deliver(teams.deliver(Sent(activity | changes)))
        found = teams.replies_to(sent, count)
        assert (sent.status, len(found)) == (200, count), name
        return "".join(post.text for post in found)

    assert "Ask me about clinical trials" in replies("installed", 1)
    assert "Written by code" in replies("channel-mention", 1)
    assert "Written by code" in replies("personal-message", 1)
    for name in ("bot-added", "channel-reply-no-mention", "reaction", "card-submit"):
        replies(name, 0)
    asked = {"id": "1766459999999", "text": f"<at>ClinAgent</at>&nbsp;Results of {TRIAL}"}
    assert "0.79" in replies("channel-mention", 1, **asked)

    schema = recorded(shared, "schemas/bot-connector-v3") | {"$ref": "#/definitions/Activity"}
    for post in teams.posts:
        jsonschema.Draft4Validator(schema).validate(post.activity)
    assert len(teams.posts) == 4 and not teams.refusals


@pytest.mark.parametrize("tenant", [{"rate_limits": True}], indirect=True)
def test_a_burst_in_one_channel_meets_no_rate_limit(standin, tenant):
    with bot_process(tenant):
        asked = [tenant.mention(TRIAL, user=f"user{number}") for number in range(12)]
        assert [len(tenant.replies_to(each, timeout=90)) for each in asked] == [1] * 12
    assert not tenant.refusals and not tenant.placeholders


def test_the_manifest_is_valid_by_microsofts_own_schema(shared):
    schema = recorded(shared, "schemas/teams-manifest-1.29")
    manifest = package.manifest(APP_ID, package.NO_WEBSITE)
    assert [
        error.message for error in jsonschema.Draft4Validator(schema).iter_errors(manifest)
    ] == []
    assert manifest["manifestVersion"] == schema["properties"]["manifestVersion"]["const"]
