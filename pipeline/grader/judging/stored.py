"""The base class of the pydantic models that a grading saves as JSON."""

from pydantic import BaseModel, ConfigDict


class Stored(BaseModel):
    """A model whose validator is built on first use, which keeps start-up short."""

    model_config = ConfigDict(defer_build=True)
