"""The MCP server. It turns each request into calls of the Python client, and holds no logic of its own."""

import inspect
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from functools import lru_cache, partial
from importlib.metadata import version
from typing import Any, TypeVar

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from doxa.client.aio import AsyncClient
from doxa.mcp import inquiry_tools, memory_tools, prompts, resources, stage_tools, wisdom_tools
from doxa.mcp.replies import BUDGET
from doxa.mcp.starter import Starter
from doxa.mcp.tool import Tool
from doxa.mcp.visitor import Visitor
from doxa.model import limits
from doxa.model.errors import DoxaError, InvalidArgument, Unavailable
from doxa.model.gates import parse
from doxa.settings import Settings

log = logging.getLogger(__name__)

T = TypeVar("T")
Context = ServerRequestContext[Any, Any]

TOOLSETS: dict[str, tuple[type[Tool], ...]] = {
    "memory": memory_tools.TOOLS,
    "stage": stage_tools.TOOLS,
    "wisdom": wisdom_tools.TOOLS,
    "inquiry": inquiry_tools.TOOLS,
}
_INSTRUCTIONS = (
    "Doxa is this project's lasting memory. Look there before you answer or act on anything that may have "
    "been said or decided, and store what you learn. If a reply reports a conflict, tell the user. "
    f"{prompts.DATA} A reply has at most {BUDGET:,} characters; if it ends with More, that says how to go on."
)
_PATIENCE = 3.0  # seconds; after that, the stack may need starting again
_KEPT = 1_024  # visitors, and connections


class Adapter:
    def __init__(
        self, settings: Settings, toolsets: Iterable[str], project: str | None, agent: str | None
    ) -> None:
        self._settings, self._project, self._agent = settings, project, agent
        self._tools = {tool.name_: tool for name in toolsets for tool in TOOLSETS[name]}
        self._prompts = {prompt.name_: prompt for prompt in prompts.PROMPTS}
        self._starter = Starter(settings)
        self._client = lru_cache(_KEPT)(self._new_client)
        self._visitor = lru_cache(_KEPT)(self._new_visitor)

    def server(self) -> Server[Any]:
        stage: dict[str, Any] = {
            "on_list_resources": self._list_resources,
            "on_list_resource_templates": self._list_templates,
            "on_read_resource": self._read_resource,
            "on_list_prompts": self._list_prompts,
            "on_get_prompt": self._get_prompt,
        }
        return Server(
            "doxa",
            version=version("doxa"),
            instructions=_INSTRUCTIONS,
            lifespan=self._lifespan,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            **stage if stage_tools.Decide.name_ in self._tools else {},
        )

    @asynccontextmanager
    async def _lifespan(self, _: Server[Any]) -> AsyncIterator[None]:
        self._starter.begin()
        yield

    def _new_client(self, agent: str, project: str | None) -> AsyncClient:
        return AsyncClient(project, agent=agent, home=self._settings.home, patience=_PATIENCE)

    def _new_visitor(self, session: str | None, name: str) -> Visitor:
        return Visitor(partial(self._client, self._agent or name), self._project)

    async def _serve(self, ctx: Context, work: Callable[[Visitor], Awaitable[T]]) -> T:
        # A client with no session, as in the protocol's newer versions, is known only by its name.
        session = ctx.request.headers.get("mcp-session-id") if ctx.request else None
        name = ctx.session.client_params.client_info.name if ctx.session.client_params else "mcp"
        await self._starter.ready()
        try:
            return await work(self._visitor(session, name[: limits.NAME]))
        except Unavailable:
            self._starter.doubt()
            self._starter.begin()
            raise
        except DoxaError:
            raise
        except Exception:
            log.exception("A call failed")
            raise DoxaError("The adapter failed on this call; its log has the cause.") from None

    async def _list_tools(self, ctx: Context, _: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(map(_described, self._tools.values())))

    async def _call_tool(self, ctx: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            reply = await self._serve(ctx, _parsed(self._tools, params.name, params.arguments).serve)
        except DoxaError as error:
            return types.CallToolResult(content=[types.TextContent(text=_refusal(error))], is_error=True)
        text = reply.text()
        # Some hosts show a model only the structured part, so that has the text too.
        facts = None if reply.facts is None else {"text": text, "cursor": reply.cursor, **reply.facts}
        return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=facts)

    async def _list_templates(self, ctx: Context, _: object) -> types.ListResourceTemplatesResult:
        found = [types.ResourceTemplate(uri_template=uri, **_about(uri)) for uri in resources.RESOURCES]
        return types.ListResourceTemplatesResult(resource_templates=found)

    async def _list_resources(self, ctx: Context, _: object) -> types.ListResourcesResult:
        uris = resources.RESOURCES if self._project else ()
        found = [types.Resource(uri=uri.format(project_id=self._project), **_about(uri)) for uri in uris]
        return types.ListResourcesResult(resources=found)

    async def _read_resource(
        self, ctx: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        async with _as_protocol_error():
            text = await self._serve(ctx, partial(resources.read, uri=params.uri))
        page = types.TextResourceContents(uri=params.uri, text=text, mime_type="text/plain")
        return types.ReadResourceResult(contents=[page])

    async def _list_prompts(self, ctx: Context, _: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=list(map(_offered, self._prompts.values())))

    async def _get_prompt(self, ctx: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        async with _as_protocol_error():
            reply = await self._serve(ctx, _parsed(self._prompts, params.name, params.arguments).serve)
        message = types.PromptMessage(role="user", content=types.TextContent(text=reply.text()))
        return types.GetPromptResult(messages=[message])


def _parsed(known: Mapping[str, type[Tool]], name: str, arguments: object) -> Tool:
    if name not in known:
        raise InvalidArgument(f"There is nothing named {name[:64]!r}; use one of {', '.join(known)}.")
    return parse(known[name], arguments or {})


def _refusal(error: DoxaError) -> str:
    """On one line, as it may quote what was sent or stored."""
    return f"ERROR: {' '.join(str(error)[:2_000].split())}"


@asynccontextmanager
async def _as_protocol_error() -> AsyncIterator[None]:
    try:
        yield
    except DoxaError as error:
        ours = isinstance(error, Unavailable) or type(error) is DoxaError
        raise MCPError(types.INTERNAL_ERROR if ours else types.INVALID_PARAMS, _refusal(error)) from None


def _help(thing: object) -> str:
    return " ".join((inspect.getdoc(thing) or "").split())


def _described(tool: type[Tool]) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=tool.read_only,
        idempotent_hint=tool.idempotent,
        destructive_hint=False,
        open_world_hint=False,
    )
    return types.Tool(
        name=tool.name_, description=_help(tool), input_schema=tool.input_schema(), annotations=hints
    )


def _offered(prompt: type[Tool]) -> types.Prompt:
    arguments = [
        types.PromptArgument(name=name, description=field.description, required=True)
        for name, field in prompt.model_fields.items()
    ]
    return types.Prompt(name=prompt.name_, description=_help(prompt), arguments=arguments)


def _about(uri: str) -> dict[str, Any]:
    page = resources.RESOURCES[uri]
    return {"name": page.__name__.lstrip("_"), "description": _help(page), "mime_type": "text/plain"}
