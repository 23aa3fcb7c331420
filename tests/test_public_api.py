"""The released names: each is documented, or its class says that it is internal."""

import dataclasses
import inspect
import re
from pathlib import Path

import pytest
from pydantic import BaseModel
from pydantic_settings import BaseSettings

import clinagent
from clinagent import ClinAgent, ClinAgentError, Settings

MANUAL = (Path(__file__).resolve().parents[1] / "docs/python.md").read_text()


def names_in_code_spans(text):
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", text))))


def marked_internal(thing):
    return names_in_code_spans((thing.__doc__ or "").partition("Internal")[2])


DOCUMENTED = names_in_code_spans(re.sub(r"(?s)```.*?```", "", MANUAL))


def test_the_package_offers_only_documented_names():
    assert set(dir(clinagent)) == set(clinagent.__all__) <= DOCUMENTED


@pytest.mark.parametrize("name", clinagent.__all__)
def test_each_member_is_documented_or_marked_internal(name):
    kind = getattr(clinagent, name)
    members = set(vars(kind)) - set(dir(BaseSettings))
    if dataclasses.is_dataclass(kind):
        members |= {field.name for field in dataclasses.fields(kind)}
    # The settings have a page of their own.
    elif issubclass(kind, BaseModel) and kind is not Settings:
        members |= set(kind.model_fields)
    public = {member for member in members if not member.startswith("_")}
    assert public - marked_internal(kind) <= DOCUMENTED


def test_an_agents_attributes_and_keywords_are_documented_or_marked_internal(agent):
    attributes = {name for name in vars(agent) if not name.startswith("_")}
    assert attributes <= marked_internal(ClinAgent)
    for method in (ClinAgent.ask, ClinAgent.check):
        keywords = set(inspect.signature(method).parameters) - {"self"}
        assert keywords <= DOCUMENTED | marked_internal(method)


def test_a_misspelt_setting_is_refused_by_name():
    with pytest.raises(ClinAgentError, match="no setting 'ofline'"):
        Settings.load(ofline=True)
