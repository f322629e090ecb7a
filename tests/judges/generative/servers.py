"""Servers for the judge's tests: a real llama-server, and a scripted one to force faults."""

import contextlib
import json
import math
import os
import shutil
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx2
import pytest

from localcite.case import Source
from localcite.evidence import SourceIndex
from localcite.judges.generative.exam import read_exam
from localcite.judges.protocol import Inquiry, Relation, Unjudged
from localcite.network import safe_client

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
LEAVE = "Full-time staff receive 25 days of paid leave. Part-time staff receive 12 days."
_FOLDER = Path(
    os.environ.get("LOCALCITE_TEST_SERVER_DIR") or Path.home() / ".cache/localcite-test-server"
)


def inquiry(claim="Full-time staff get 25 days.", source=LEAVE, **fields):
    return Inquiry(claim, (SourceIndex(Source(id="1", text=source)),), **fields)


def assert_well_formed(asked, result):
    """A weak model may be wrong or unsure, but never broken."""
    if isinstance(result, Unjudged):
        assert not result.failed, result.reason
    else:
        assert (result.relation is Relation.SUPPORTED) == (result.support >= 0.5)
        assert set(result.evidence) <= set(asked.sources[0].passages)


@contextlib.contextmanager
def llama_server():
    """Yields the URL and process of a llama-server that runs SmolLM2-135M."""
    program = shutil.which("llama-server") or shutil.which(_FOLDER / "llama.cpp/bin/llama-server")
    weights = _FOLDER / "smollm2-135m.gguf"
    if not program or not weights.exists():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("needs llama-server: run scripts/setup-test-server.sh")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} -t 1 -np 2 -c 4096 --no-webui --offline"
    # conda-forge's build does half precision in software, which is slow.
    options += " --flash-attn off --cache-type-k f32 --cache-type-v f32"
    process = subprocess.Popen(
        [program, "-m", weights, *options.split()],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        _wait_until_healthy(f"http://127.0.0.1:{port}", process)
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.kill()
        process.wait()


def _wait_until_healthy(url, process):
    with safe_client() as client:
        for _ in range(1200):
            assert process.poll() is None, "llama-server stopped"
            with contextlib.suppress(httpx2.HTTPError):
                if client.get(f"{url}/health").is_success:
                    return
            time.sleep(0.1)
    pytest.fail("llama-server did not come up")


def completion(text, finish_reason="stop", tokens=None):
    choice = {"message": {"content": text}, "finish_reason": finish_reason}
    return {"choices": [{**choice, "logprobs": tokens and {"content": tokens}}]}


def verdict(label, probability=0.9, evidence=("S1",), explanation="As the source says."):
    """A reply whose label has this probability; the rest goes to its opposite."""
    text = json.dumps({"evidence": evidence, "verdict": label, "explanation": explanation})
    before, after = text.split(label, 1)
    opposite = "contradicted" if label == "supported" else "supported"
    ranked = [
        {"token": token, "logprob": math.log(share)}
        for token, share in [(label, probability), (opposite, 1 - probability), ("x", 1e-12)]
    ]
    tokens = [
        {"token": before, "logprob": 0},
        {**ranked[0], "top_logprobs": ranked},
        {"token": after, "logprob": 0},
    ]
    return completion(text, tokens=tokens)


def examinee(score=40, otherwise="supported"):
    """Replies that get `score` exam questions right, and give `otherwise` to any other claim."""
    labels = {
        question.claim: "supported" if question.supported == (number < score) else "absent"
        for number, question in enumerate(read_exam())
    }

    def reply(prompt):
        claim = prompt.partition("<claim>")[2].partition("</claim>")[0]
        return verdict(labels.get(claim, otherwise), 0.99)

    return reply


class ScriptedServer(ThreadingHTTPServer):
    """Acts as vLLM. `reply(prompt)` gives a body, a status, or a function of the handler."""

    request_queue_size = 64

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.model = {"id": "big", "owned_by": "vllm", "root": "/big", "max_model_len": 2048}
        self.reply = lambda prompt: verdict("supported")
        self.other_paths = {}
        self.hangs_up = False
        self.enforces_schema = True
        self.requests = []
        self.authorization = None
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def prompts(self):
        return [body["messages"][0]["content"] for body in self.requests]

    def play(self, *replies):
        """Give these in turn, and the last from then on."""
        queue = list(replies)
        self.reply = lambda prompt: queue.pop(0) if len(queue) > 1 else queue[0]

    def answer(self, path, body):
        if path == "/v1/models":
            return {"data": [self.model]}
        if path == "/tokenize" and self.model["owned_by"] == "vllm":
            return {"tokens": [0] * len(body["messages"][0]["content"].split())}
        if path != "/v1/chat/completions":
            return self.other_paths.get(path, 404)
        if "zebu-7" in json.dumps(body["response_format"]):
            return completion('{"wq": "zebu-7"}' if self.enforces_schema else "Hello!")
        self.requests.append(body)
        return self.reply(body["messages"][0]["content"])

    def handle_error(self, request, client_address):
        """Clients hang up on purpose here."""

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        if self.server.hangs_up:
            return
        self.server.authorization = self.headers["authorization"]
        body = self.rfile.read(int(self.headers["content-length"] or 0))
        answer = self.server.answer(self.path, json.loads(body or "null"))
        if callable(answer):
            answer(self)
        elif isinstance(answer, int):
            self.send(answer, {"error": f"no, {self.server.authorization}"})
        else:
            self.send(200, answer)

    def do_GET(self):
        self.do_POST()

    def send(self, status, body, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
