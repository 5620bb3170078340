"""An OpenAI-compatible server on loopback that gives the replies a test has queued."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from graphmem.llm import LLM

TOKENS = 42
HANG = object()


def completion(content, *, finish="stop", **message):
    text = content if content is None or isinstance(content, str) else json.dumps(content)
    choice = {
        "index": 0,
        "finish_reason": finish,
        "message": {"role": "assistant", "content": text, **message},
    }
    usage = {"prompt_tokens": 40, "completion_tokens": 2, "total_tokens": TOKENS}
    return 200, {"id": "c", "object": "chat.completion", "choices": [choice], "usage": usage}


def tool_call(name, **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    calls = [{"id": "call_1", "type": "function", "function": function}]
    return completion(None, finish="tool_calls", tool_calls=calls)


def failure(status, message="no"):
    return status, {"error": {"message": message}}


class ScriptedServer(ThreadingHTTPServer):
    """A reply is (status, body) or HANG. `answer`, where set, makes one from the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.replies, self.requests, self.keys = [], [], []
        self.answer = lambda request: None
        self.ending = threading.Event()

    def llm(self, **options):
        return LLM("scripted", **{"base_url": self.url, "retries": 0, **options})

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.ending.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        server.keys.append(self.headers["Authorization"])
        reply = server.answer(request)
        reply = reply or (server.replies.pop(0) if server.replies else failure(500, "unscripted"))
        if reply is HANG:
            server.ending.wait()
            return
        status, body = reply
        payload = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass
