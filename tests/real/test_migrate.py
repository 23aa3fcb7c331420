"""A folder that a release wrote on real records moves to PostgreSQL."""

from tests.postgres.conftest import postgres, url  # noqa: F401
from tests.postgres.test_migrate import TestAnyRelease  # noqa: F401
from tests.real.test_released import release, scripted  # noqa: F401
