"""Only Teams, for this app and this tenant, gets anything queued."""

import time

import jwt
from dbos import DBOS

from tests.fakes.teams import PERSONAL
from tests.fakes.teams_server import APP_ID, FRAMEWORK

OTHER = "99999999-2222-3333-4444-555555555555"


def test_a_request_that_fails_any_test_gets_401_and_leaves_nothing(teams, closed_url):
    now, ours = int(time.time()), teams.signed()
    claims = {"iss": FRAMEWORK, "aud": APP_ID, "exp": now + 60, "serviceurl": teams.service_url}
    tokens = {
        "none": "",
        "no JWT": "Bearer x.y.z",
        "another scheme": ours.replace("Bearer", "Basic"),
        "unsigned": f"Bearer {jwt.encode(claims, None, 'none', {'kid': 'ours'})}",
        "a shared secret": f"Bearer {jwt.encode(claims, 'x' * 32, 'HS256', {'kid': 'ours'})}",
        "a wrong key": teams.signed("unendorsed", kid="ours"),
        "an unknown key": teams.signed(kid="unknown"),
        "an unendorsed key": teams.signed("unendorsed"),
        "audience": teams.signed(aud=OTHER),
        "no audience": teams.signed(aud=None),
        "issuer": teams.signed(iss="https://sts.windows.net/other/"),
        "expired": teams.signed(nbf=now - 4000, exp=now - 400),
        "no expiry": teams.signed(exp=None),
        "not yet valid": teams.signed(nbf=now + 400),
        "service address": teams.signed(serviceurl=closed_url),
        "no service address": teams.signed(serviceurl=None),
    }
    bodies = {
        "another service address": {"serviceUrl": closed_url},
        "none in the body": {"serviceUrl": None},
        "tenant": {"channelData": {"tenant": {"id": OTHER}}},
        "no tenant": {"channelData": {}},
        "conversation's tenant": {"conversation": {"id": PERSONAL, "tenantId": OTHER}},
        "channel": {"channelId": "webchat"},
    }
    cases = {name: (token, {}) for name, token in tokens.items()}
    cases |= {name: (ours, fields) for name, fields in bodies.items()}
    statuses = {
        name: teams.deliver(teams.message("NCT99000001", PERSONAL, **fields), None, token).status
        for name, (token, fields) in cases.items()
    }

    assert statuses == dict.fromkeys(cases, 401)
    assert not DBOS.list_workflows() and not teams.bot.running.store.search(("teams",))
    assert [path.rpartition("/")[2] for _, path, _ in teams.calls] == ["token", "keys"]
    within_leeway = teams.signed(nbf=now - 4000, exp=now - 200)
    assert teams.replies_to(teams.deliver(teams.message("help"), None, within_leeway))


def test_a_new_key_is_fetched_and_known_ones_outlast_an_outage(teams, monkeypatch):
    monkeypatch.setattr("bot.teams.verification.REST_SECONDS", 0)
    monkeypatch.setattr("bot.teams.verification.KEPT_SECONDS", 0)

    def status(key):
        return teams.deliver(teams.activity("typing", PERSONAL), None, teams.signed(key)).status

    del teams.keys["unendorsed"]
    assert status("ours") == 200
    teams.keys = {"unendorsed": ["msteams"]}
    teams.fail("keys", 500, count=2)
    assert [status("ours"), status("unendorsed")] == [200, 503]
    assert [status("unendorsed"), status("ours")] == [200, 401]
