"""A scripted server on loopback that speaks as OpenAI, Anthropic and Google do."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-scripted-0123456789"
TOKENS = 15  # in each exchange


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def authorization(self):
        return self.headers.get("authorization")

    @property
    def instructions(self):
        return "\n".join(self._said("system"))

    @property
    def data(self):
        return json.loads(self._said("user")[0])

    def _said(self, role):
        return [message["content"] for message in self.body["messages"] if message["role"] == role]


class LlmServer:
    """`with LlmServer() as server:` then `Settings(**server.settings)`.

    `answer` is a dict (the structured answer), a str (plain prose), an int (an HTTP error), or a function
    from the `Request` to one of those.
    """

    def __init__(self, answer=500):
        self.answer = answer
        self.requests = []

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.script = self
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        self.root = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.root}/v1"
        self.settings = {"llm": "scripted", "llm_base_url": self.url, "llm_api_key": KEY}
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _reply(self, request):
        self.requests.append(request)
        answer = self.answer(request) if callable(self.answer) else self.answer
        if isinstance(answer, int):
            # As careless as a real one can be.
            return answer, {"error": {"code": answer, "message": f"{request.headers} sent {request.body}"}}
        shape = next(shape for ending, shape in _SHAPES.items() if ending in request.path)
        return 200, shape(request.body, answer, answer if isinstance(answer, str) else json.dumps(answer))


_USAGE = {"input_tokens": TOKENS - 5, "output_tokens": 5}


def _chat(body, _, text):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    usage = {"prompt_tokens": TOKENS - 5, "completion_tokens": 5, "total_tokens": TOKENS}
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 1,
        "model": body["model"],
        "choices": [choice],
        "usage": usage,
    }


def _responses(body, _, text):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    output = [{"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": content}]
    usage = _USAGE | {
        "total_tokens": TOKENS,
        "input_tokens_details": {"cached_tokens": 0},
        "output_tokens_details": {"reasoning_tokens": 0},
    }
    unused = {"parallel_tool_calls": False, "tool_choice": "auto", "tools": []}
    return {
        "id": "1",
        "object": "response",
        "created_at": 1,
        "status": "completed",
        "model": body["model"],
        "output": output,
        "usage": usage,
        **unused,
    }


def _anthropic(body, answer, text):
    call = {"type": "tool_use", "id": "t", "name": body["tools"][0]["name"], "input": answer}
    content, reason = ({"type": "text", "text": text}, "end_turn") if answer is text else (call, "tool_use")
    return {
        "id": "1",
        "type": "message",
        "role": "assistant",
        "model": body["model"],
        "content": [content],
        "stop_reason": reason,
        "usage": _USAGE,
    }


def _google(_, __, text):
    candidate = {"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": TOKENS - 5, "candidatesTokenCount": 5, "totalTokenCount": TOKENS}
    return {"candidates": [candidate], "usageMetadata": usage, "modelVersion": "scripted"}


_SHAPES = {
    "/chat/completions": _chat,
    "/responses": _responses,
    "/messages": _anthropic,
    ":generateContent": _google,
}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        status, reply = self.server.script._reply(Request(self.path, headers, body))
        with suppress(ConnectionError):  # the client may have given up
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass
