"""A file that comes with a message becomes the conversation's list."""

import gzip
import os
from contextlib import closing
from pathlib import Path

import pytest

from bot.slack import downloads
from clinagent.sources.uploads import MAX_BYTES
from tests.fakes.slack_server import wait_for
from tests.fakes.slack_transport import ApiServer
from tests.fakes.workbooks import row, workbook

LIST = b"Trial,Remark\nNCT99000001,aardvark\nNCT99000003,\n"


def drop(slack, file, text=""):
    return slack.dm(text, subtype="file_share", files=[file])


def replies_by_name(slack, **files):
    messages = {name: drop(slack, file) for name, file in files.items()}
    return {name: slack.replies_to(message)[0].text for name, message in messages.items()}


def downloads_made(slack):
    return sum(method == "download" for method, _ in slack.calls)


def test_a_dropped_file_becomes_the_list_and_stays_out_of_the_queue(slack):
    file = slack.files.add("ours.csv", LIST)
    connect_stub = {"id": file["id"], "file_access": "check_file_info"}
    slack.fail("files.info", "ratelimited")
    messages = [drop(slack, file), slack.mention("", files=[file]), drop(slack, connect_stub)]

    for message in messages:
        (reply,) = slack.replies_to(message)
        assert set(reply.links) >= {"NCT99000001", "NCT99000003"}
        assert "NCT99000002" not in reply.text

    queue = Path(os.environ["CLINAGENT_DATA_DIR"]).glob("jobs.db*")
    stored = b"".join(path.read_bytes() for path in queue)
    assert b"ours.csv" in stored
    assert b"aardvark" not in stored


def test_a_question_is_answered_whatever_else_is_attached_and_says_what_went_unread(slack):
    others = [
        slack.files.add("Screenshot 1.PNG", b"\x89PNG"),
        slack.files.add("Mrs_Quaynor_MRN_4471902.pdf", b"%PDF NCT99000002"),
        slack.files.add("Our notes", b"", is_external=True, mode="external"),
        slack.files.add("minutes.txt", b"Nothing was decided."),
    ]
    ours = slack.files.add("ours.csv", LIST.decode().encode("utf-16"))

    (reply,) = slack.replies_to(slack.mention("Who sponsors NCT99000001?", files=others))
    assert "Northwind Pharma" in reply.text
    assert all(name in reply.text for name in ("without “Screenshot", "Our notes", "minutes.txt"))
    assert "Quaynor" not in reply.text
    assert downloads_made(slack) == 1

    (reply,) = slack.replies_to(slack.mention("list these", files=[others[0], ours]))
    assert "NCT99000003" in reply.links
    assert "without “Screenshot 1.PNG”." in reply.text


def test_a_file_with_no_ids_never_costs_the_answer(slack):
    files = {
        "notes.txt": b"Renal function was distinct.",
        "doses.xlsx": workbook(row("10 mg")),
        "old.xls": b"\xd0\xcf\x11\xe0 function",
    }
    for name, data in files.items():
        question = slack.mention("Who sponsors NCT99000001?", files=[slack.files.add(name, data)])
        (reply,) = slack.replies_to(question)
        assert "Northwind Pharma" in reply.text
        assert "answered without" in reply.text and name in reply.text


def test_ids_in_full_width_letters_make_a_list(slack):
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in "NCT99000003")
    message = slack.mention("list these", files=[slack.files.add("ours.txt", wide.encode())])
    assert "NCT99000003" in slack.replies_to(message)[0].links


def test_files_that_cannot_be_had_are_explained_without_a_download(slack):
    said = replies_by_name(
        slack,
        large=slack.files.add("large.csv", LIST, size=MAX_BYTES + 1),
        external=slack.files.add("Our sheet", b"", is_external=True, mode="external"),
        canvas=slack.files.add("Notes", b"", mode="quip"),
        withheld={"id": "F0THEIRS", "file_access": "check_file_info"},
        denied={"id": "F0THEIRS", "file_access": "access_denied"},
        deleted={"id": "F0OLD", "mode": "tombstone"},
    )

    assert "“large.csv”" in said["large"]
    assert "over the limit" in said["large"]
    assert all("Save it as CSV" in said[name] for name in ("external", "canvas"))
    assert all("Slack Connect" in said[name] for name in ("withheld", "denied"))
    assert "no longer has it" in said["deleted"]
    assert downloads_made(slack) == 0


def test_a_download_that_goes_wrong_says_how(slack, monkeypatch):
    for module in ("bot.slack.downloads", "bot.chat.attachments"):
        monkeypatch.setattr(f"{module}.MAX_BYTES", 1_000)
    swollen = gzip.compress(b"\n" * 1_001)
    deleted, looping = slack.files.add("a.csv", LIST), slack.files.add("b.csv", LIST)
    slack.files.delete(deleted)
    slack.files.redirect(looping, looping["url_private"])

    said = replies_by_name(
        slack,
        swollen=slack.files.add("c.csv", swollen, headers={"Content-Encoding": "gzip"}),
        cut=slack.files.add("d.csv", LIST[:30], headers={"Content-Length": len(LIST)}),
        deleted=deleted,
        looping=looping,
    )

    assert "over the limit" in said["swollen"]
    assert "no longer has it" in said["deleted"]
    assert all("didn't send all of it" in said[name] for name in ("cut", "looping"))


def test_the_sign_in_page_is_not_mistaken_for_the_file(slack):
    slack.files.scopes.remove("files:read")
    file = slack.files.add("ours.csv", LIST)

    said = replies_by_name(
        slack, plain=file, stub={"id": file["id"], "file_access": "check_file_info"}
    )

    assert all("files:read" in text for text in said.values())


def test_another_origin_never_sees_the_token_even_after_a_redirect(slack):
    seen = []

    def record(*request):
        seen.append(request)
        return 200, {}, LIST

    with closing(ApiServer(record)) as other:
        away, moved = slack.files.add("a.csv", LIST), slack.files.add("b.csv", LIST)
        slack.files.redirect(away, f"{other.url}/files/a.csv")
        slack.files.redirect(moved, slack.files.add("c.csv", LIST)["url_private"])
        direct = slack.files.add("d.csv", LIST, url_private_download=f"{other.url}/files/d.csv")

        said = replies_by_name(slack, direct=direct, away=away, moved=moved)

    assert seen == []
    assert all("outside Slack" in said[name] for name in ("direct", "away"))
    assert "NCT99000003" in said["moved"]


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://files.slack.com/files-pri/T0-F0/ours.csv", True),
        ("https://files-origin.slack.com/files-pri/T0-F0/ours.csv", True),
        ("https://proxy.example:8443/files/ours.csv", True),
        ("http://files.slack.com/files-pri/T0-F0/ours.csv", False),
        ("https://files.slack.com.example/ours.csv", False),
        ("https://files.slack.com@other.example/ours.csv", False),
        ("https://files.slack.com:8443/ours.csv", False),
        ("https://team.slack.com/ours.csv", False),
        ("https://proxy.example:84430/ours.csv", False),
        ("http://proxy.example:8443/ours.csv", False),
    ],
)
def test_only_the_file_host_and_the_configured_origin_may_see_the_token(url, allowed):
    assert downloads.may_see_token(url, "https://proxy.example:8443/slack/api/") is allowed


def test_a_download_that_trickles_is_given_up(slack, monkeypatch):
    monkeypatch.setattr("bot.chat.attachments.TOTAL_SECONDS", 0.3)
    slack.fail("download", "trickle")

    (reply,) = slack.replies_to(drop(slack, slack.files.add("ours.csv", LIST)), timeout=15)

    assert "didn't send all of it" in reply.text


def test_stop_ends_a_download(slack):
    slack.fail("download", "trickle")
    message = drop(slack, slack.files.add("ours.csv", LIST))
    wait_for(lambda: downloads_made(slack), "the download")

    slack.streams.press_stop(message)

    (reply,) = slack.replies_to(message, timeout=15)
    assert reply.text.startswith("Stopped")
