"""Setting Teams up: its credentials, its app package, and what a bot without it loads."""

import io
import json
import subprocess
import sys
from zipfile import ZipFile

import pytest
from PIL import Image

from bot.__main__ import main
from bot.teams import setup
from clinagent import ClinAgentError
from clinagent.settings import Settings
from tests.fakes.slack import REPOSITORY
from tests.fakes.teams_server import APP_ID

OTHER = "99999999-2222-3333-4444-555555555555"


@pytest.mark.parametrize(
    ("name", "value", "problem"),
    [
        ("TEAMS_APP_SECRET", "expired~secret", "(AADSTS7000215). TEAMS_APP_SECRET may be wrong"),
        ("TEAMS_APP_SECRET", "", "TEAMS_APP_SECRET is not set"),
        ("TEAMS_APP_ID", OTHER, "Check TEAMS_APP_ID"),
        ("TEAMS_TENANT_ID", OTHER, "Check TEAMS_TENANT_ID"),
        ("TEAMS_TENANT_ID", "acme.example", "TEAMS_TENANT_ID should look like"),
        ("CLINAGENT_TEAMS_LOGIN_URL", None, "any CLINAGENT_TEAMS_LOGIN_URL"),
        ("CLINAGENT_TEAMS_KEYS_URL", None, "any CLINAGENT_TEAMS_KEYS_URL"),
    ],
)
def test_the_doctor_names_the_setting_at_fault(
    tenant, monkeypatch, closed_url, name, value, problem
):
    monkeypatch.setenv(name, closed_url if value is None else value)
    with pytest.raises(ClinAgentError) as raised:
        setup.check(Settings.load())
    assert problem in str(raised.value) and "~secret" not in str(raised.value)


def test_one_command_writes_the_package_with_its_icons(monkeypatch):
    monkeypatch.setattr("gc.set_threshold", lambda _: None)
    with pytest.raises(SystemExit, match="TEAMS_APP_ID is not set"):
        main("teams-app")
    monkeypatch.setenv("TEAMS_APP_ID", APP_ID)
    with pytest.raises(SystemExit, match="https://"):
        main("teams-app", "intranet")
    main("teams-app", "https://intranet.example/clinagent")

    with ZipFile("clinagent-teams.zip") as package:
        manifest = json.loads(package.read("manifest.json"))
        colour, outline = (
            Image.open(io.BytesIO(package.read(n))) for n in manifest["icons"].values()
        )
    assert manifest["id"] == manifest["bots"][0]["botId"] == APP_ID
    assert manifest["developer"]["privacyUrl"] == "https://intranet.example/clinagent"
    assert (colour.size, outline.size) == ((192, 192), (32, 32))
    assert {rgba for _, rgba in outline.getcolors()} == {(255, 255, 255, 0), (255, 255, 255, 255)}


def test_choosing_slack_loads_nothing_of_teams():
    program = """import sys
from bot import platforms
from clinagent.settings import Settings
platforms.wanted(Settings(slack_bot_token="xoxb-1"))
print([name for name in sys.modules if name.startswith(("bot.teams", "jwt"))])"""
    done = subprocess.run([sys.executable, "-c", program], cwd=REPOSITORY, capture_output=True)
    assert done.stdout == b"[]\n"
