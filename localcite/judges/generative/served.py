"""A model behind the chat API that vLLM, llama-server and Ollama share."""

import contextlib
import functools
import hashlib
import json
import threading
from collections.abc import Iterator
from typing import Any

from outlines.models.openai import OpenAITypeAdapter
from pydantic import BaseModel, TypeAdapter

from localcite.errors import ModelError
from localcite.judges.generative.model import (
    ALTERNATIVES,
    Identity,
    LanguageModel,
    OutOfTimeError,
    Reply,
    Request,
    Schema,
    Token,
    UnavailableError,
    seconds_left,
)
from localcite.judges.generative.replicas import (
    DisconnectedError,
    RejectedError,
    Replicas,
    with_backoff,
)
from localcite.network import origin
from localcite.settings import Settings

_VLLM, _LLAMA_SERVER = "vllm", "llamacpp"
_TOKENS = TypeAdapter(list[Token])


class ServedModel(LanguageModel):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._servers = Replicas(settings)
        self.replicas = len(self._servers.urls)
        self.concurrency = settings.judge_concurrency * self.replicas
        self._slots = threading.Semaphore(self.concurrency)
        self._served_name = self.name
        self._is_ollama_like = False
        self._outage: str | None = None
        """Why requests fail at once, until `identify` finds a server again."""

    def complete(
        self, prompt: str, schema: type[Schema], max_tokens: int, deadline: float | None = None
    ) -> Schema:
        if self._outage:
            self.identify(deadline)
        return super().complete(prompt, schema, max_tokens, deadline)

    def identify(self, deadline: float | None = None) -> Identity:
        # Waiting again for a server that is known to be down would slow every answer.
        retries = 0 if self._outage else self.settings.judge_retries
        try:
            found = with_backoff(lambda: self._identify_each(deadline), retries, deadline)
        except UnavailableError as fault:
            self._outage = str(fault)
            raise
        if len({identity.checksum for identity in found.values()}) > 1:
            urls = ", ".join(map(origin, found))
            raise ModelError(f"the replicas {urls} must serve the same model, from the same path")
        self._servers.live = list(found)
        self.identity = min(found.values(), key=lambda identity: identity.context or 0)
        self._served_name, self._outage = self.identity.name, None
        return self.identity

    def context(self, deadline: float | None = None) -> int:
        if self._outage:
            raise UnavailableError(self._outage)
        return super().context(deadline)

    def _identify_each(self, deadline: float | None) -> dict[str, Identity]:
        found, faults = {}, []
        for url in self._servers.urls:
            try:
                with _expected_shape():
                    found[url] = self._identify(url, deadline)
            except UnavailableError as fault:
                faults.append(fault)
        if not found:
            raise faults[0]
        return found

    def _identify(self, url: str, deadline: float | None) -> Identity:
        listed = self._servers.send(url, "/v1/models", None, deadline)["data"] or []
        entry = _entry_named(self.name, listed, url)
        facts = {key: entry.get(key) for key in ("id", "owned_by", "root")}
        facts |= entry.get("meta") or {}
        context = facts.pop("n_ctx", None) or entry.get("max_model_len")
        self._is_ollama_like = entry.get("owned_by") not in (_VLLM, _LLAMA_SERVER)
        if self._is_ollama_like:
            loaded = self._load_in_ollama(url, entry["id"], deadline)
            facts["digest"], context = loaded.get("digest"), loaded.get("context_length", context)
        checksum = hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()
        return Identity(str(entry["id"]), checksum, int(context) if context else None)

    def _load_in_ollama(self, url: str, name: str, deadline: float | None) -> dict[str, Any]:
        """Ollama cuts long prompts silently, and tells its limit only for a loaded model."""
        if name.endswith((":cloud", "-cloud")):
            raise ModelError(f"{name} runs in Ollama's cloud, off the premises; name a local model")
        try:
            self._servers.send(url, "/api/generate", {"model": name}, deadline)
            running = self._servers.send(url, "/api/ps", None, deadline)["models"]
        except RejectedError:
            return {}
        return next((model for model in running if model["name"] == name), {})

    def _count_tokens(self, request: Request[Schema]) -> int | None:
        # vLLM reads the messages, and llama-server the content.
        body = {**self._chat(request), "content": request.prompt}
        try:
            with _expected_shape():
                return len(self._post("/tokenize", body, request)["tokens"])
        except RejectedError:
            return None

    def _generate(self, request: Request[Schema]) -> Reply:
        body = {
            **self._chat(request),
            **_response_format(request.schema),
            "max_tokens": request.max_tokens,
            "temperature": 0,
            "logprobs": True,
            "top_logprobs": ALTERNATIVES,
        }
        with _expected_shape():
            choice = self._post("/v1/chat/completions", body, request)["choices"][0]
            tokens = _TOKENS.validate_python((choice.get("logprobs") or {}).get("content") or [])
            text = str(choice["message"].get("content") or "")
            return Reply(text, tokens, cut_off=choice["finish_reason"] != "stop")

    def _chat(self, request: Request[Schema]) -> dict[str, object]:
        no_thinking: dict[str, object] = {"chat_template_kwargs": {"enable_thinking": False}}
        if self._is_ollama_like:
            no_thinking = {"reasoning_effort": "none"}
        messages = [{"role": "user", "content": request.prompt}]
        return {"model": self._served_name, "messages": messages, **no_thinking}

    def _post(self, path: str, body: object, request: Request[Schema]) -> Any:
        def attempt() -> Any:
            return self._servers.send_to_any(request.affinity, path, body, request.deadline)

        if not self._slots.acquire(timeout=seconds_left(request.deadline, threading.TIMEOUT_MAX)):
            raise OutOfTimeError
        try:
            return with_backoff(attempt, self.settings.judge_retries, request.deadline)
        except DisconnectedError as fault:
            # What comes back up may be another model, so nothing is sent until it is identified.
            self._outage = str(fault)
            raise
        finally:
            self._slots.release()


def _entry_named(name: str, listed: list[dict[str, Any]], url: str) -> dict[str, Any]:
    for entry in listed:
        # A llama-server with one model answers to any name.
        any_name = len(listed) == 1 and entry.get("owned_by") == _LLAMA_SERVER
        if any_name or entry["id"] in (name, f"{name}:latest"):
            return entry
    names = ", ".join(str(entry["id"]) for entry in listed[:10]) or "none"
    raise ModelError(
        f"{origin(url)} does not serve {name}; set judge to one of its models: {names}"
    )


@functools.lru_cache(maxsize=16)
def _response_format(schema: type[BaseModel]) -> dict[str, object]:
    """Outlines builds the constraint; its own call would drop the log-probabilities."""
    return dict(OpenAITypeAdapter().format_output_type(schema))


@contextlib.contextmanager
def _expected_shape() -> Iterator[None]:
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError):
        raise RejectedError("the judge's server does not answer in the chat API's form") from None
