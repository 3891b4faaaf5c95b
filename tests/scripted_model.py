"""A model server on loopback that follows a script, in the protocols of Anthropic, OpenAI and Gemini."""

import itertools
import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Step(NamedTuple):
    """A call of a tool, or with none the turn's last words."""

    tool: str = ""
    arguments: dict = {}
    namespace: str = ""
    text: str = "<summary>Nothing more.</summary>"
    tokens: int = 100  # What the model says that the context holds.


class Model(ThreadingHTTPServer):
    """Each request that offers tools takes the next step. Others ask for a title or a summary."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.steps, self.requests = [], []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_):
        """A client may hang up at any time."""


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        yield from itertools.chain.from_iterable(
            map(strings, value.values() if isinstance(value, dict) else value)
        )


def _anthropic(step, name):
    if step.tool:
        block = {"type": "tool_use", "id": f"toolu_{name}", "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step.text}
    usage = {"input_tokens": step.tokens, "output_tokens": 5}
    message = {
        "id": name,
        "type": "message",
        "role": "assistant",
        "model": "x",
        "content": [],
        "usage": usage,
    }
    stop = {"stop_reason": "tool_use" if step.tool else "end_turn"}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": {"output_tokens": 5}},
        {"type": "message_stop"},
    ]


def _openai(step, name):
    item = {"type": "message", "role": "assistant", "id": name}
    item["content"] = [{"type": "output_text", "text": step.text}]
    if step.tool:
        item = {
            "type": "function_call",
            "call_id": name,
            "name": step.tool,
            "namespace": step.namespace or None,
        }
        item["arguments"] = json.dumps(step.arguments)
    usage = {"input_tokens": step.tokens, "output_tokens": 5, "total_tokens": step.tokens + 5}
    return [
        {"type": "response.created", "response": {"id": name}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": name, "usage": usage}},
    ]


def _gemini(step):
    part = {"functionCall": {"name": step.tool, "args": step.arguments}} if step.tool else {"text": step.text}
    return {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP", "index": 0}],
        "usageMetadata": {"promptTokenCount": step.tokens, "totalTokenCount": step.tokens + 5},
    }


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def _send(self, text, kind="application/json"):
        self.send_response(200)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def do_GET(self):
        self.send_error(404)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        if "count_tokens" in self.path or "countTokens" in self.path:
            self._send('{"input_tokens": 100, "totalTokens": 100}')
            return
        offers_tools = body.get("tools") or '"additional_tools"' in json.dumps(body.get("input", ""))
        step, name = Step(), uuid.uuid4().hex
        wants_a_title = "format" in body.get("text", {})  # Codex offers tools then too.
        if offers_tools and not wants_a_title and self.server.steps:
            self.server.requests.append(body)
            step = self.server.steps.pop(0)
        if "/messages" in self.path or "/responses" in self.path:
            events = (_anthropic if "/messages" in self.path else _openai)(step, name)
            self._send(
                "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events), "text/event-stream"
            )
        elif "stream" in self.path:
            self._send(f"data: {json.dumps(_gemini(step))}\n\n", "text/event-stream")
        else:
            self._send(json.dumps(_gemini(step)))
