"""The base of all that a grading stores."""

from pydantic import BaseModel, ConfigDict


class Stored(BaseModel):
    """Its validator is built on first use, which keeps every start short."""

    model_config = ConfigDict(defer_build=True)
