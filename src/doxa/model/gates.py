"""The checks on everything that a caller sends, and the errors that they give."""

import json
import re
from collections.abc import Mapping
from datetime import datetime
from difflib import get_close_matches
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)
from pydantic.alias_generators import to_snake
from pydantic_core import ErrorDetails

from doxa.model import limits
from doxa.model.errors import InvalidArgument
from doxa.model.time import to_utc

_PROJECT = re.compile(r"[a-z][a-z0-9_-]{0,63}")
_PATH = re.compile(r"(/[a-z][a-z0-9_]*)+")
_ID = re.compile(r"[a-z]{3}_[0-9a-f]{12}")
_SCOPE_KEY = re.compile(r"\w{1,64}")


class Request(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _blank_is_missing(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        return {
            name: value
            for name, value in data.items()
            if name not in cls.model_fields
            or not (value is None or (isinstance(value, str) and not value.strip()))
        }


R = TypeVar("R", bound=Request)


def parse(model: type[R], data: object, where: str = "") -> R:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = [_describe(model, detail) for detail in error.errors()[:3]]
        raise InvalidArgument(where + "; ".join(problems) + ".") from None


def _describe(model: type[Request], detail: ErrorDetails) -> str:
    name = ".".join(str(part)[:64] for part in detail["loc"] if part != "view")
    name = name.encode(errors="backslashreplace").decode()
    match detail["type"]:
        case "missing" | "string_too_short":
            return f"{name} is required and cannot be blank"
        case "extra_forbidden" if "." in name:
            return f"{name} is not an argument there; check its spelling"
        case "extra_forbidden":
            known = get_close_matches(name, model.model_fields) or model.model_fields
            return f"{name} is not an argument here; use {' or '.join(known)}"
        case "model_type":
            return f"{name and f'{name}: '}expected a dict of arguments, not {type(detail['input']).__name__}"
        case "dict_type" if "scope" in name:
            return 'scope must be one set of pairs, like {"user_id": "ana"}'
        case "string_type":
            return f"{name} must be text, not {type(detail['input']).__name__}"
        case "string_unicode":
            return f"{name} is not valid Unicode (it has a lone surrogate); decode its source as UTF-8"
        case "string_too_long":
            return f"{name} is over the limit of {detail['ctx']['max_length']:,} characters; shorten it"
    problem = detail["msg"].removeprefix("Value error, ")
    return f"{name}: {problem}" if name else problem


def check_project(name: object) -> str:
    if isinstance(name, str) and _PROJECT.fullmatch(name):
        return name
    raise InvalidArgument(
        f"{str(name)[:80]!r} is not a project name; use up to 64 lower-case letters, digits, '_' and '-', "
        "starting with a letter."
    )


def is_whole(text: str) -> bool:
    """Whether it is a whole number that 64 bits hold."""
    return text.isascii() and text.isdecimal() and len(text) < 19


def whole_number(text: str, refusal: str) -> int:
    if not is_whole(text):
        raise InvalidArgument(refusal)
    return int(text)


def is_path(target: str) -> bool:
    return target.startswith("/")


def as_path(text: str) -> str:
    """The nearest valid spelling of a topic path, or nothing."""
    if _PATH.fullmatch(text):
        return text
    words = [re.sub(r"[^a-z0-9]+", "_", part).strip("_") for part in re.split(r"[/.\\]", text.lower())]
    return "".join(f"/{word}" if word[0].isalpha() else f"/n{word}" for word in words if word)


def _path(text: str) -> str:
    if _PATH.fullmatch(text):
        return text
    raise ValueError(f"{text!r} is not a topic path; spell it like {as_path(text) or '/db/engine'}")


def _subtree(text: str) -> str:
    return text if text == "/" else _path(text)


def _id(text: str) -> str:
    if _ID.fullmatch(text):
        return text
    raise ValueError(f"{text!r} is not an id; pass one that a write returned, like clm_0123456789ab")


def _target(text: str) -> str:
    if _ID.fullmatch(text) or is_path(text):
        return _path(text) if is_path(text) else text
    raise ValueError(
        f"{text!r} is neither an id nor a topic path; spell a path like {as_path(text) or '/db/engine'}"
    )


def scope_key(key: str) -> str:
    snake = to_snake(key.replace(" ", "_"))
    if not _SCOPE_KEY.fullmatch(snake):
        raise ValueError(f"{key!r} is not a scope key; use up to 64 letters, digits and '_'")
    return snake


def _scope(scope: dict[str, str]) -> dict[str, str]:
    clean = {}
    for key, value in scope.items():
        snake = scope_key(key)
        if snake in clean:
            raise ValueError(f"two keys both read as {snake!r}; keep one")
        # Dropping the pair would show one user's item to everyone.
        if not value:
            raise ValueError(f"{key!r} has a blank value; give one, or leave the key out")
        clean[snake] = value
    return clean


def _several(value: object) -> object:
    entries = value if isinstance(value, list | tuple) else [value]
    if any(isinstance(entry, BaseModel) for entry in entries):
        raise ValueError("pass the result's .id, not the result itself")
    return [value] if isinstance(value, str | Mapping) else value


def _unique(values: list[str]) -> list[str]:
    return list(dict.fromkeys(value for value in values if value))


def _metadata(value: dict[str, Any]) -> dict[str, Any]:
    try:
        text = json.dumps(value, allow_nan=False, ensure_ascii=False)
        text.encode()
    except (TypeError, ValueError, RecursionError):
        raise ValueError("it holds something that JSON cannot; use text, numbers, lists and dicts") from None
    if len(text) > limits.METADATA:
        raise ValueError(f"it is over the limit of {limits.METADATA:,} characters of JSON; shorten it")
    return dict(json.loads(text))


Text = Annotated[str, StringConstraints(min_length=1, max_length=limits.TEXT)]
Summary = Annotated[str, StringConstraints(max_length=limits.SUMMARY)]
Metadata = Annotated[dict[str, Any], AfterValidator(_metadata)]
Statement = Annotated[str, StringConstraints(min_length=1, max_length=limits.STATEMENT)]
Note = Annotated[str, StringConstraints(max_length=limits.NOTE)]
Name = Annotated[str, StringConstraints(max_length=limits.NAME)]
Tag = Annotated[Name, StringConstraints(to_lower=True)]
Time = Annotated[datetime, BeforeValidator(to_utc)]
Fraction = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
Id = Annotated[Name, AfterValidator(_id)]
TopicPath = Annotated[str, StringConstraints(max_length=limits.PATH), AfterValidator(_path)]
Subtree = Annotated[str, StringConstraints(max_length=limits.PATH), AfterValidator(_subtree)]
Target = Annotated[str, StringConstraints(max_length=limits.PATH), AfterValidator(_target)]
ScopeMap = Annotated[dict[Name, Name], Field(max_length=limits.SCOPE_KEYS), AfterValidator(_scope)]

T = TypeVar("T")
# One value stands for a list of one.
Several = Annotated[list[T], BeforeValidator(_several)]
Entries = Annotated[
    list[T], Field(max_length=limits.ENTRIES), BeforeValidator(_several), AfterValidator(_unique)
]
