"""Lists and exports in personal chats, and charts everywhere."""

from types import SimpleNamespace

import pytest

from bot.teams.files import is_a_drive
from tests.fakes.disk import stored
from tests.fakes.fhir import heart_failure_record
from tests.fakes.teams import CHANNEL, GROUP

LIST = b"NCT Number\nNCT99000001\nNCT99000002\n"


def test_a_list_comes_in_and_an_export_goes_out_without_our_token(teams, closed_url):
    listed = teams.answer("", attachments=[teams.file("ours.csv", LIST)])
    (offer,) = teams.replies_to(teams.press(listed, "Export CSV"))
    (astray,) = teams.replies_to(teams.allow(offer, f"{closed_url}/upload"))
    accepted = teams.deliver(teams.allow(offer))
    (file,) = teams.replies_to(accepted)

    assert "NCT99000002" in listed.text and b"NCT99000002" in teams.drive["/drive/upload"]
    assert "outside OneDrive" in astray.text
    assert file.attachment["contentType"].endswith("file.info")

    def reply(text, name, data, *where):
        return teams.answer(text, *where, attachments=[teams.file(name, data)]).text

    assert "outside OneDrive" in reply("Which recruit?", "a.csv", f"{closed_url}/a.csv")
    assert "didn't send all of it" in reply("Which recruit?", "gone.csv", None)
    assert "only in a personal chat" in reply("Which recruit?", "a.csv", LIST, GROUP)
    assert "I answered without “a.pdf”" in reply("NCT99000001", "a.pdf", b"%PDF")
    assert "don't take FHIR files" in reply("Any trials?", "a.json", heart_failure_record())
    assert "dapagliflozin" not in stored() and not teams.refusals


def test_a_chart_follows_its_answer_in_a_channel(teams):
    teams.fail("update", None)
    teams.fail("update", "lost")
    _, chart = teams.replies_to(teams.mention("chart velatrexin trials by phase", CHANNEL), 2)
    (picture,) = chart.card["body"]
    assert "Phase 3" in picture["altText"] and not teams.refusals


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://acme-my.sharepoint.com/personal/ada/download.aspx?x=1", True),
        ("https://smba.example/v3/attachments/1", True),
        ("http://acme-my.sharepoint.com/a", False),
        ("https://acme.sharepoint.com.example.org/a", False),
        ("https://acme.sharepoint.com@example.org/a", False),
        ("https://example.org/acme.sharepoint.com/a", False),
        ("https://smba.example.org/a", False),
    ],
)
def test_files_move_only_at_addresses_that_teams_would_give(url, allowed):
    question = SimpleNamespace(response_url="https://smba.example/amer/v3/conversations/a")
    assert is_a_drive(url, question) is allowed
