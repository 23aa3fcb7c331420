import pytest

from tests.crashes.workers import Worker


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="1,000 questions and 50 kills")
    parser.addoption("--seed", type=int, default=8, help="of the storm's faults and kills")
    parser.addoption("--cold", action="store_true", help="start workers afresh, not as forks")


@pytest.fixture(autouse=True)
def kind_of_start(request, monkeypatch):
    monkeypatch.setattr(Worker, "is_cold", request.config.getoption("--cold"))


@pytest.fixture
def worker(workspace, model, tmp_path):
    """A real bot process, not yet started."""
    with Worker(workspace, tmp_path / "worker.log") as made:
        yield made
