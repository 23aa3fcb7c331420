"""The base of every stored value."""

from pydantic import BaseModel, ConfigDict


class Data(BaseModel):
    """An immutable value that is stored as plain JSON."""

    # Most questions use few of these classes, and building them all slows the start.
    model_config = ConfigDict(frozen=True, defer_build=True)
