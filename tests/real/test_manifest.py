import json

import jsonschema
import pytest
import yaml

from tests.fakes.slack import REPOSITORY

pytestmark = pytest.mark.real_records


def test_the_manifest_is_valid_by_slacks_own_schema(shared):
    schema = json.loads((shared / "reference" / "slack-manifest.schema.json").read_text())
    manifest = yaml.safe_load((REPOSITORY / "manifest.yml").read_text())

    assert [
        error.message for error in jsonschema.Draft7Validator(schema).iter_errors(manifest)
    ] == []
