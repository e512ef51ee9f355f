"""One request to a language model: through pydantic-ai, or to a local Claude Code."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from pydantic import BaseModel, ValidationError

from doxa.model.errors import FailedPrecondition, InvalidArgument, Unavailable
from doxa.settings import Settings

if TYPE_CHECKING:
    from pydantic_ai.models import Model

M = TypeVar("M", bound=BaseModel)

_OVERLOADED = (429, 502, 503, 529)
_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL)
_NO_JSON = "It was not one JSON object, or was cut short."


class Overloaded(Unavailable):
    pass


class BadAnswer(Unavailable):
    def __init__(self, problem: str) -> None:
        super().__init__(f"The language model's answer was not valid. {problem}")
        self.problem = problem


@dataclass
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    unanswered: int = 0  # requests that timed out, and may yet be charged for

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def add(self, input_tokens: int, output_tokens: int) -> None:
        self.input_tokens += input_tokens
        self.output_tokens += output_tokens


@dataclass(frozen=True)
class Request(Generic[M]):
    instructions: str
    prompt: str
    answer: type[M]
    max_tokens: int | None
    timeout: float


class Backend(Protocol):
    def __call__(self, request: Request[M], usage: Usage) -> M: ...


def connect(name: str, settings: Settings) -> Backend:
    if name.startswith("cli:") and not settings.llm_base_url:
        if (command := shutil.which(settings.llm_command)) is None:
            raise FailedPrecondition(
                f"DOXA_LLM needs the command {settings.llm_command}; install it, or set DOXA_LLM_COMMAND."
            )
        return partial(_command, command, name.removeprefix("cli:"))

    import pydantic_ai

    pydantic_ai.BANNER_ENABLED = False  # its first-run banner also starts a daily check for updates
    try:
        _model(name, settings)
    except pydantic_ai.UserError as error:
        raise InvalidArgument(f"DOXA_LLM cannot be used: {error}") from None
    return partial(_provider, name, settings)


def read(answer: type[M], text: str) -> M:
    """An answer that was given as text, perhaps in a code block."""
    fenced = None if text.lstrip().startswith("{") else _FENCED.search(text)
    try:
        return answer.model_validate_json(fenced[1] if fenced else text)
    except ValidationError as error:
        raise BadAnswer(_problem(error)) from None


def _problem(error: BaseException | None) -> str:
    """It names places and rules, and never quotes the answer."""
    while error and not isinstance(error, ValidationError):
        error = error.__cause__ or error.__context__
    if not isinstance(error, ValidationError) or not error.errors()[0]["loc"]:
        return _NO_JSON
    return " ".join(f"{'.'.join(map(str, each['loc']))[:60]}: {each['msg']}." for each in error.errors()[:3])


def _model(name: str, settings: Settings) -> "Model":
    from pydantic_ai.models import infer_model

    if settings.llm_base_url is None:
        return infer_model(name)

    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    # Unlike OpenAIProvider, this never sends OPENAI_API_KEY to someone else's server.
    provider = OpenAICompatibleProvider(
        "custom", base_url=settings.llm_base_url, api_key=settings.llm_api_key
    )
    return OpenAIChatModel(name.removeprefix("openai:"), provider=provider)


def _provider(name: str, settings: Settings, request: Request[M], usage: Usage) -> M:
    from pydantic_ai import Agent, NativeOutput, PromptedOutput, ToolOutput, UnexpectedModelBehavior
    from pydantic_ai.settings import ModelSettings
    from pydantic_ai.usage import RunUsage

    provider, used = "" if settings.llm_base_url else name.partition(":")[0], RunUsage()
    shapes: dict[str, Any] = {"anthropic": ToolOutput, "openai": NativeOutput, "openai-chat": NativeOutput}
    options = ModelSettings(max_retries=0)
    if provider != "anthropic":  # its API no longer takes one
        options["temperature"] = 0
    if request.max_tokens:
        options["max_tokens"] = request.max_tokens

    async def run() -> M:
        # An HTTP client belongs to one event loop, so each request has a model of its own.
        agent: Agent[None, M] = Agent(
            _model(name, settings),
            name="doxa",
            output_type=shapes.get(provider, PromptedOutput)(request.answer),
            instructions=request.instructions,
            model_settings=options,
            retries=0,
        )
        agent.instrument = False
        async with agent:
            return (await agent.run(request.prompt, usage=used, timeout=request.timeout)).output

    try:
        return asyncio.run(run())
    except UnexpectedModelBehavior as error:
        raise BadAnswer(_problem(error)) from None
    except Exception as error:
        # Providers quote the request, and sometimes the key, in their messages.
        status = getattr(error, "status_code", None)
        usage.unanswered += isinstance(error, TimeoutError)
        raise _failure(f"HTTP {status}" if status else type(error).__name__, status) from None
    finally:
        usage.add(used.input_tokens, used.output_tokens)


def _command(command: str, model: str, request: Request[M], usage: Usage) -> M:
    schema = json.dumps(request.answer.model_json_schema())
    arguments = [
        *(command, "--print", "--output-format", "json", "--model", model),
        *("--tools", "", "--strict-mcp-config", "--setting-sources", "", "--no-session-persistence"),
        *(
            "--system-prompt",
            f"{request.instructions}\n\nAnswer with only a JSON object of this schema: {schema}",
        ),
    ]
    env = {name: value for name, value in os.environ.items() if not name.startswith("DOXA_")}
    env |= {"CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(request.max_tokens)} if request.max_tokens else {}
    try:
        with tempfile.TemporaryDirectory() as empty:
            done = subprocess.run(
                arguments,
                input=request.prompt.encode(),
                capture_output=True,
                cwd=empty,
                env=env,
                timeout=request.timeout,
            )
        reply = _Result.model_validate_json(done.stdout)
    except (OSError, subprocess.TimeoutExpired, ValidationError) as error:
        usage.unanswered += isinstance(error, subprocess.TimeoutExpired)
        raise _failure(
            "it gave no result" if isinstance(error, ValidationError) else type(error).__name__, None
        ) from None
    inputs = (count for name, count in reply.usage.items() if name.endswith("input_tokens"))
    usage.add(sum(inputs), reply.usage.get("output_tokens", 0))
    if reply.is_error:
        raise _failure(
            f"HTTP {reply.api_error_status}" if reply.api_error_status else "it reported an error",
            reply.api_error_status,
        )
    return read(request.answer, reply.result)


class _Result(BaseModel):
    is_error: bool = False
    api_error_status: int | None = None
    result: str = ""
    usage: dict[str, Any] = {}


def _failure(cause: str, status: int | None) -> Unavailable:
    fix = "its API key" if status in (401, 403) else "DOXA_LLM and its provider"
    return (Overloaded if status in _OVERLOADED else Unavailable)(
        f"The language model failed ({cause}); check {fix}."
    )
