"""Reads a package's YAML and XML as plain data, within size limits."""

from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from pipeline.grader.exercises.formats.root import PackageRoot
from pipeline.messages.display import shortened
from pipeline.messages.foreign import wrong_value
from pipeline.messages.text import Text
from pipeline.reading.encoding import decoded

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

    from yaml import Node

FileName = Annotated[str, Field(pattern=r"^(\w[\w.-]*)?$")]  # with no folder; or empty
Points = Annotated[float, Field(ge=0)]
_LARGEST_YAML, _MOST_VALUES = 256 << 10, 100_000


class DocumentModel(BaseModel):
    """The base of a document's model. A key that it does not declare is refused as unsupported."""

    model_config = ConfigDict(
        extra="forbid", defer_build=True, coerce_numbers_to_str=True, allow_inf_nan=False
    )


_Model = TypeVar("_Model", bound=BaseModel)


def yaml_in(root: PackageRoot, file: str) -> dict[str, Any]:
    """Return the mapping in a YAML file, or an empty one if there is no such file."""
    import yaml

    if file not in root.tree.files:
        return {}
    try:
        loader = yaml.SafeLoader(decoded(root.data(file, _LARGEST_YAML)))
        node = loader.get_single_node()
        if node and _is_too_large(node):
            raise root.fault(file, Text("it expands to more than {most} values", most=_MOST_VALUES))
        document = loader.construct_document(node) if node else None
    except (yaml.YAMLError, RecursionError, ValueError, AttributeError, LookupError) as fault:
        cause = shortened(" ".join(str(fault).replace('in "<unicode string>", ', "").split()), 200)
        raise root.fault(file, Text("it is not plain YAML: {fault}", fault=cause)) from None
    if not isinstance(document, dict | None):
        raise root.fault(file, Text("it must hold keys and their values"))
    return {str(key): value for key, value in (document or {}).items()}


def validated(model: type[_Model], data: object, root: PackageRoot, file: str) -> _Model:
    """Validate data against a model, or raise a `UsageError` that names the file and the key.

    A key with no value counts as absent.
    """
    if isinstance(data, dict):
        data = {key: value for key, value in data.items() if value is not None}
    try:
        return model.model_validate(data)
    except ValidationError as invalid:
        error = invalid.errors()[0]
    key = ".".join(each for each in error["loc"] if isinstance(each, str))
    if error["type"] == "extra_forbidden":
        raise root.unsupported(file, key)
    if error["type"] == "literal_error":
        raise root.unsupported(file, f"{key}: {error['input']}")
    if error["type"] == "missing":
        raise root.fault(file, Text("{key} is missing", key=key))
    raise root.fault(file, wrong_value(key, error).with_strings(lambda each: shortened(each, 200)))


def xml_in(root: PackageRoot, file: str) -> "Element":
    from defusedxml.ElementTree import ParseError, fromstring

    try:
        return fromstring(root.data(file), forbid_dtd=True)
    except (ParseError, ValueError, LookupError) as fault:
        cause = shortened(str(fault), 200)
        raise root.fault(file, Text("it is not plain XML: {fault}", fault=cause)) from None


def _is_too_large(top: "Node") -> bool:
    """Return whether a document expands to too many values, as a few lines of aliases can."""
    pending: list[Any] = [top]
    for _ in range(_MOST_VALUES):
        if not pending or len(pending) > _MOST_VALUES:
            break
        item = pending.pop()
        below = item if isinstance(item, tuple) else item.value
        if not isinstance(below, str):
            pending += below
    return bool(pending)
