"""A setting that would have no effect is never passed over in silence."""

from pathlib import Path

import pytest

from bot.__main__ import main
from clinagent import Settings

QUESTION = "NCT99000001"


@pytest.fixture(autouse=True)
def no_sandbox(monkeypatch):
    monkeypatch.setattr("clinagent.analysis.sandbox.Sandbox.unavailable", lambda _: "not needed")


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_dotenv_that_is_not_utf8_is_named_with_the_cure(clinagent, encoding):
    Path(".env").write_text("# Zoë’s key\nNCBI_API_KEY=ncbi-3e9a\n", encoding)
    with pytest.raises(SystemExit) as bot:
        main()
    asked, examined = clinagent("ask", QUESTION), clinagent("doctor")
    assert asked.code == examined.code == 1
    for said in (str(bot.value), asked.err, examined.out):
        assert ".env is not UTF-8 text. Save it again" in said and "3e9a" not in said


def test_a_dotenv_from_notepad_is_read_without_a_warning(clinagent):
    Path(".env").write_text("CLINAGENT_SAMPLE=1\r\n\r\n# A note\r\nOTHER_APP=1\r\n", "utf-8-sig")
    _, out, err = clinagent("ask", QUESTION)
    assert "FABLE-HF" in out and ".env" not in err and "ignored" not in err


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("CLINAGENT_SLACK_CHANNEL", "Did you mean CLINAGENT_SLACK_CHANNELS?"),
        ("clinagent_datadir", "Did you mean CLINAGENT_DATA_DIR?"),
        ("CLINAGENT_NCBI_KEY", "Did you mean NCBI_API_KEY?"),
        ("CLINAGENT_COLOUR", "docs/settings.md lists them."),
    ],
)
@pytest.mark.parametrize("place", ["environment", ".env"])
def test_an_unknown_variable_is_named_with_the_nearest(clinagent, monkeypatch, place, name, advice):
    if place == ".env":
        Path(".env").write_text(f"{name}=C0SECRET\n")
    else:
        monkeypatch.setenv(name, "C0SECRET")
    asked, examined = clinagent("ask", QUESTION), clinagent("doctor")
    assert asked.code == examined.code == 0
    for said in (asked.err, examined.out + examined.err):
        assert said.count(f"{name} is not a setting, so it is ignored. {advice}") == 1
        assert "C0SECRET" not in said


def test_the_bot_logs_an_unknown_variable_as_it_starts(slack, bot, monkeypatch, caplog):
    monkeypatch.setenv("CLINAGENT_SLACK_CHANNEL", "C0TRIALS")
    bot.restart()
    assert "Did you mean CLINAGENT_SLACK_CHANNELS?" in caplog.text


@pytest.mark.parametrize("rest", [" C0SECRET", ":C0SECRET", '="C0SECRET'])
def test_a_line_that_sets_nothing_is_named_by_its_number(clinagent, rest):
    Path(".env").write_text(f"PORT=\n\nCLINAGENT_SLACK_CHANNELS{rest}\n")
    out = clinagent("doctor").out
    assert "warn Settings: Line 3 of .env is ignored" in out and "C0SECRET" not in out


@pytest.mark.parametrize(
    ("reader", "url"),
    [(None, "http://127.0.0.1:9/v1"), ("openai:small", "http://127.0.0.1:9/v1"), ("gemini", None)],
)
def test_the_models_address_is_the_readers_only_with_the_same_provider(reader, url):
    settings = Settings(
        model="openai:big", model_url="http://127.0.0.1:9/v1", reader=reader, GOOGLE_API_KEY="g-1"
    )
    assert settings.reader_choice.url == url
