"""The same promises, for a folder that a release wrote on real records."""

import pytest

from tests.released.test_folder import Release, TestAnyRelease, scripted  # noqa: F401


@pytest.fixture
def release(shared, standin, workspace, monkeypatch):
    return Release(
        shared / "released" / "2efd1db",
        team="T1",
        channel="C1",
        user="U1",
        answered="NCT03057951",
        sponsor="Boehringer Ingelheim",
        asked_about="NCT04280705",
        watched="NCT07166991",
        imported="NCT01866319",
    ).unpack(workspace, monkeypatch)
