import pytest

from tests.crashes.workers import Worker


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="200 questions and 20 kills")
    parser.addoption("--seed", type=int, default=8, help="of the storm's faults and kills")


@pytest.fixture
def worker(workspace, model, tmp_path):
    """A real bot process, not yet started."""
    with Worker(workspace, tmp_path / "worker.log") as made:
        yield made
