"""Computes digests of values, for the cache. Renaming a class or a field changes none of them."""

import hashlib
import json
from dataclasses import fields, is_dataclass

from pydantic import BaseModel


def digest_of_values(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, default=_plain).encode()).hexdigest()


def _plain(value: object) -> object:
    """Return what JSON can hold of a value. A type that is not listed raises `TypeError`."""
    if isinstance(value, BaseModel):  # its keys are those of a settings file, which stay
        return value.model_dump(mode="json")
    if is_dataclass(value):
        return [getattr(value, each.name) for each in fields(value)]
    if isinstance(value, bytes):
        return value.hex()
    raise TypeError(f"{type(value).__name__} has no digest")
