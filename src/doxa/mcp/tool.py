"""What a tool is: a model of its arguments, whose docstring is its description, and a way to run."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError
from pydantic.json_schema import GenerateJsonSchema

from doxa.client.aio import AsyncClient
from doxa.mcp.replies import Reply
from doxa.mcp.visitor import Visitor
from doxa.model.enums import Arc
from doxa.model.errors import InvalidArgument, NotFound
from doxa.model.gates import Request, is_whole

T = TypeVar("T")
_WORDS = TypeAdapter(list[str])


def arg(description: str, default: Any = None) -> Any:
    return Field(default, description=description)


def required(description: str) -> Any:
    return Field(description=description)


@dataclass(frozen=True)
class _Split:
    separator: str

    def __call__(self, value: object) -> object:
        if not isinstance(value, str):
            return value
        try:
            return _WORDS.validate_json(value)
        except ValidationError:
            return [part for part in map(str.strip, value.split(self.separator)) if part]


def _revision(value: object) -> object:
    return int(value) if isinstance(value, str) and is_whole(value) else value


def _arc(value: object) -> object:
    """Replies name an arc, so its name is taken too."""
    return Arc(value).number if isinstance(value, str) else value


_EITHER = str | list[str]
Csv = Annotated[list[str], BeforeValidator(_Split(","), json_schema_input_type=_EITHER)]
Piped = Annotated[list[str], BeforeValidator(_Split("|"), json_schema_input_type=_EITHER)]
ArcNumber = Annotated[int, BeforeValidator(_arc)]
AsOf = Annotated[int | str, BeforeValidator(_revision)]


class _Untitled(GenerateJsonSchema):
    """Titles only repeat the names, at a cost in every conversation."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class Tool(Request):
    name_: ClassVar[str]
    read_only: ClassVar[bool] = False
    idempotent: ClassVar[bool] = False
    spelling: ClassVar[dict[str, str]] = {}  # its own names for the client's arguments

    project_id: str | None = arg("The project; by default the selected one.")

    @classmethod
    def input_schema(cls) -> dict[str, Any]:
        schema = cls.model_json_schema(schema_generator=_Untitled)
        return {name: value for name, value in schema.items() if name not in ("title", "description")}

    async def serve(self, visitor: Visitor) -> Reply:
        kb = await visitor.client(self.project_id)
        try:
            reply = await self.run(kb)
        except InvalidArgument as error:
            # A refusal begins with the argument at fault.
            named = re.sub(r"(?:^|(?<=; ))\w+", lambda word: self.spelling.get(word[0], word[0]), str(error))
            raise InvalidArgument(named) from None
        if reply.facts is not None:
            reply.facts["project_id"] = kb.project
            revision = reply.facts.get("revision")
            if revision == 0 and self.project_id not in (None, visitor.selected):
                raise NotFound(
                    f"There is no project {kb.project}; check its spelling, or leave project_id out."
                )
            if revision == 1 and not (self.read_only or getattr(self, "dry_run", None)):
                reply.entries = [
                    *reply.entries,
                    f"This was the first write to {kb.project}, and made that project.",
                ]
        return reply

    async def run(self, kb: AsyncClient) -> Reply:
        raise NotImplementedError

    def given(self, *names: str) -> dict[str, Any]:
        """These arguments or, with none named, all but the project and the cursor, if they were given."""
        wanted = names or self.model_fields_set - {"project_id", "cursor"}
        return {name: value for name in wanted if (value := getattr(self, name)) is not None}


class Actions(Tool):
    """A tool that does one of several things."""

    # For each action, the arguments that it needs and those that it also takes.
    actions: ClassVar[dict[str, tuple[tuple[str, ...], tuple[str, ...]]]]

    action: str

    def check(self, action: str) -> None:
        """An argument that the action would drop is refused."""
        needed, optional = self.actions[action]
        if lacking := [name for name in needed if getattr(self, name) is None]:
            raise InvalidArgument(f"The action {action} needs {' and '.join(lacking)}; add that.")
        if extra := self.given().keys() - {"action", *needed, *optional}:
            takes = ", ".join([*needed, *optional]) or "nothing more"
            raise InvalidArgument(f"The action {action} does not take {min(extra)}; it takes {takes}.")


def need(value: T | None) -> T:
    """One that `check` has found to be there."""
    assert value is not None
    return value
