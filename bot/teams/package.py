"""The app package that an administrator uploads to Teams: a manifest and two icons."""

import json
import re
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image, ImageDraw

from bot.teams import api, setup, wording
from clinagent.errors import ClinAgentError
from clinagent.settings import Settings
from clinagent.version import VERSION

FILE = Path("clinagent-teams.zip")
SCHEMA = "1.29"
BLUE = "#0072B2"
# The manifest must name a website, a privacy notice and terms of use.
NO_WEBSITE = "https://example.org"

_SCOPES = ["personal", "team", "groupChat"]
# A forest plot: each row's height, and its interval's start, estimate and end, in 32nds.
_ROWS = [(10, 7, 12, 17), (16, 11, 18, 25), (22, 9, 14, 19)]


def write(settings: Settings, website: str | None) -> str:
    """Returns what to do next."""
    if website and not re.fullmatch(r"https://[^\s/]+\S{0,1000}", website):
        raise ClinAgentError("The website should be an address that starts with https://.")
    described = json.dumps(manifest(setup.app_id(settings), website or NO_WEBSITE), indent=2)
    try:
        with ZipFile(FILE, "w", ZIP_DEFLATED) as package:
            package.writestr("manifest.json", described)
            package.writestr("color.png", _icon(192, BLUE))
            package.writestr("outline.png", _icon(32, "#FFFFFF00"))
    except OSError as error:
        raise ClinAgentError(f"{FILE.absolute()} can't be written: {error.strerror}.") from None
    links = f" Its About page links to {NO_WEBSITE}: to change that, add your own page's address."
    return (
        f"Wrote {FILE}. Upload it in Teams, under Apps → Manage your apps.{links * (not website)}"
    )


def manifest(app_id: str, website: str) -> api.Json:
    words = [{"title": c.split()[0], "description": use} for c, use in wording.COMMANDS.items()]
    links = dict.fromkeys(("websiteUrl", "privacyUrl", "termsOfUseUrl"), website)
    schemas = "https://developer.microsoft.com/json-schemas/teams"
    return {
        "$schema": f"{schemas}/v{SCHEMA}/MicrosoftTeams.schema.json",
        "manifestVersion": SCHEMA,
        "version": VERSION,
        "id": app_id,
        "developer": {"name": "ClinAgent", **links},
        "name": {"short": "ClinAgent"},
        "description": {"short": "Answers questions about clinical trials", "full": wording.HELP},
        "icons": {"color": "color.png", "outline": "outline.png"},
        "accentColor": BLUE,
        "supportsChannelFeatures": "tier1",
        "bots": [
            {
                "botId": app_id,
                "scopes": _SCOPES,
                "supportsFiles": True,
                "commandLists": [{"scopes": _SCOPES, "commands": words}],
            }
        ],
    }


def _icon(side: int, background: str) -> bytes:
    icon, unit = Image.new("RGBA", (side, side), background), side // 32
    pen = ImageDraw.Draw(icon)
    for y, start, estimate, end in _ROWS:
        for box in ((start, y - 1, end, y + 1), (estimate - 2, y - 2, estimate + 2, y + 2)):
            left, top, right, bottom = (edge * unit for edge in box)
            pen.rectangle((left, top, right - 1, bottom - 1), "white")
    icon.save(png := BytesIO(), "PNG")
    return png.getvalue()
