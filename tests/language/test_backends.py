"""Each provider's request, its retries and its errors, against a server on loopback or a stand-in command."""

import json
import sys

import pytest

from doxa.language import llm as llms
from doxa.language.llm import counting, load_llm, load_sizes
from doxa.model.errors import FailedPrecondition, Unavailable
from doxa.settings import Settings
from tests.language.test_llm import PRIVATE, City
from tests.llm import KEY, TOKENS, LlmServer

# For each: its variables, the header of its key, and where its request must hold what.
PROVIDERS = {
    "anthropic": (
        "ANTHROPIC_API_KEY ANTHROPIC_BASE_URL authorization",
        lambda body: (body["tools"][0]["input_schema"]["required"], body["max_tokens"], 0),
    ),
    "openai": (
        "OPENAI_API_KEY OPENAI_BASE_URL authorization",
        lambda body: (
            body["text"]["format"]["schema"]["required"],
            body["max_output_tokens"],
            body["temperature"],
        ),
    ),
    "google": (
        "GOOGLE_API_KEY GOOGLE_GEMINI_BASE_URL x-goog-api-key",
        lambda body: (
            ["city"]
            * (
                '"required": ["city"]' in "".join(each["text"] for each in body["systemInstruction"]["parts"])
            ),
            body["generationConfig"]["maxOutputTokens"],
            body["generationConfig"].get("temperature", 0),
        ),
    ),
    "compatible": (
        "DOXA_LLM_API_KEY DOXA_LLM_BASE_URL authorization",
        lambda body: (
            ["city"] * ('"required": ["city"]' in "".join(each["content"] for each in body["messages"])),
            body.get("max_tokens") or body["max_completion_tokens"],
            body["temperature"],
        ),
    ),
}


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(llms, "WAIT", 0.001)


def ask(llm):
    return llm.ask("Name the city.", {"text": PRIVATE}, City, max_tokens=77)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_provider_is_asked_in_its_own_way_and_tried_three_times(provider, monkeypatch):
    variables, shape = PROVIDERS[provider]
    key, address, header = variables.split()
    with LlmServer() as server:
        monkeypatch.setenv(key, KEY)
        monkeypatch.setenv(address, server.root if provider in ("anthropic", "google") else server.url)
        llm = load_llm(Settings(llm=provider), "small")
        server.answer = lambda _: [429, 503, {"city": "Lyon"}][len(server.requests) - 1]
        with counting() as used:
            assert ask(llm).city == "Lyon"
        request = server.requests[-1]
        assert (shape(request.body), KEY in request.headers[header], used.tokens) == (
            (["city"], 77, 0),
            True,
            TOKENS,
        )

        for answer, tries, cause in (
            (429, 3, "HTTP 429"),
            (401, 1, "API key"),
            ("Lyon, I think.", 2, "not valid"),
        ):
            server.answer, server.requests = answer, []
            with pytest.raises(Unavailable, match=cause) as caught:
                ask(llm)
            assert (len(server.requests), KEY in str(caught.value)) == (tries, False)


def test_the_local_command_runs_with_no_tools_and_no_secret(tmp_path, monkeypatch):
    log, replies, command = tmp_path / "log", tmp_path / "replies", tmp_path / "claude"
    command.write_text(
        f"#!{sys.executable}\nimport json, os, sys\n"
        f"seen = [sys.argv, sys.stdin.read(), 'DOXA_TOKEN' in os.environ]\n"
        f"print(json.dumps(seen), file=open({str(log)!r}, 'a'))\n"
        f"print(open({str(replies)!r}).readlines()[len(open({str(log)!r}).readlines()) - 1])\n"
    )
    command.chmod(0o755)
    usage = {"input_tokens": 3, "cache_read_input_tokens": 7, "output_tokens": 5}
    script = [
        {"is_error": True, "api_error_status": 529},
        {"result": '```json\n{"city": "Lyon"}\n```', "usage": usage},
        "?",
    ]
    replies.write_text("\n".join(map(json.dumps, script)))
    monkeypatch.setenv("DOXA_TOKEN", "secret")
    llm = load_llm(Settings(llm="cli", llm_command=str(command)), "large")
    with counting() as used:
        assert (ask(llm).city, used.tokens) == ("Lyon", 15)
    arguments, sent, has_token = json.loads(log.read_text().splitlines()[0])
    assert [arguments[arguments.index(flag) + 1] for flag in ("--tools", "--model")] == ["", "opus"]
    assert (json.loads(sent), has_token, "4711" in "".join(arguments)) == ({"text": PRIVATE}, False, False)
    with pytest.raises(Unavailable, match="no result"):
        ask(llm)


def test_every_size_has_a_price_or_the_fix_is_named(monkeypatch):
    for name in ("ANTHROPIC", "OPENAI", "GOOGLE"):
        monkeypatch.setenv(f"{name}_API_KEY", KEY)
        small, _, large = load_sizes(Settings(llm=name.lower())).values()
        assert 0 < small.input < large.input < large.output
    remote = {"llm": "m", "llm_base_url": "https://llm.invalid/v1"}
    with pytest.raises(FailedPrecondition, match="DOXA_LLM_PRICES"):
        load_sizes(Settings(**remote))
    monkeypatch.setenv("DOXA_LLM_PRICES", "[[1,2],[3,4],[5,6]]")
    assert load_sizes(Settings(**remote))["medium"].cost(10**6, 10**6) == 7
