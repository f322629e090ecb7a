"""A language model held to a schema, wherever it runs."""

import json
import math
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from pydantic import BaseModel

from localcite.errors import ModelError
from localcite.settings import Settings

ALTERNATIVES = 20
"""How many rivals of each token are asked for: the most that vLLM and Ollama give."""

_DEFAULT_CONTEXT = 16_384
_UNSTATED_CONTEXT = 4_096
_CHAT_TEMPLATE_TOKENS = 128

Schema = TypeVar("Schema", bound=BaseModel)


class UnavailableError(ModelError):
    """The model gave no reply, but may do so later."""


class OutOfTimeError(UnavailableError):
    def __init__(self) -> None:
        super().__init__("the deadline passed before the judge replied")


class MalformedReplyError(ModelError):
    """The reply was cut off or broke the schema, twice."""


class PromptTooLongError(ModelError):
    def __init__(self, tokens: int, room: int) -> None:
        super().__init__(f"the prompt takes up to {tokens} tokens; the judge has room for {room}")
        self.share_that_fits = room / tokens


@dataclass(frozen=True)
class Identity:
    name: str
    checksum: str
    """Of the weights, or of all that a server tells about them."""
    context: int | None
    """The model's limit in tokens, if it states one."""


@dataclass(frozen=True)
class Request(Generic[Schema]):
    prompt: str
    schema: type[Schema]
    max_tokens: int
    deadline: float | None = None
    affinity: int = 0
    """Requests with equal affinity go to the same replica, which has their prefix cached."""


class Alternative(BaseModel):
    token: str
    logprob: float | None
    """None stands for minus infinity, which JSON cannot hold."""

    @property
    def probability(self) -> float:
        return 0.0 if self.logprob is None else math.exp(min(self.logprob, 0.0))


class Token(Alternative):
    top_logprobs: list[Alternative] = []


@dataclass(frozen=True)
class Reply:
    text: str
    tokens: list[Token]
    cut_off: bool


def seconds_left(deadline: float | None, at_most: float = math.inf) -> float:
    """The time that a step may take, raising `OutOfTimeError` when there is none."""
    left = at_most if deadline is None else min(at_most, deadline - time.monotonic())
    if left <= 0:
        raise OutOfTimeError
    return left


class LanguageModel(ABC):
    """Safe to call from several threads. Every fault is a `ModelError` that names the cause."""

    concurrency = 1
    replicas = 1

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.name = settings.judge or ""
        self.identity: Identity | None = None
        """What `identify` last found."""

    def complete(
        self, prompt: str, schema: type[Schema], max_tokens: int, deadline: float | None = None
    ) -> Schema:
        """The model's validated reply to a prompt made by `render_prompt`."""
        return self.ask(Request(prompt, schema, max_tokens, deadline))[0]

    def ask(self, request: Request[Schema]) -> tuple[Schema, list[Token]]:
        """As `complete`, with the reply's tokens. A bad reply gets one retry, with more room."""
        room = self.context(request.deadline) - _CHAT_TEMPLATE_TOKENS
        # No token is shorter than a byte, which spares most prompts an exact count.
        tokens = len(request.prompt.encode())
        if tokens + 2 * request.max_tokens > room:
            tokens = self._count_tokens(request) or tokens
        if tokens + request.max_tokens > room:
            raise PromptTooLongError(tokens, max(room - request.max_tokens, 0))
        for budget in (request.max_tokens, min(2 * request.max_tokens, room - tokens)):
            reply = self._generate(replace(request, max_tokens=budget))
            if not reply.cut_off and (parsed := _parse(reply.text, request.schema)) is not None:
                return parsed, reply.tokens
        fault = "was cut off" if reply.cut_off else "did not follow the schema"
        raise MalformedReplyError(f"the judge's reply {fault}, also on a second try")

    def context(self, deadline: float | None = None) -> int:
        """The tokens that a prompt and its reply may take up together."""
        stated = (self.identity or self.identify(deadline)).context
        if stated is None:
            return self.settings.judge_context or _UNSTATED_CONTEXT
        return min(stated, self.settings.judge_context or _DEFAULT_CONTEXT)

    @abstractmethod
    def identify(self, deadline: float | None = None) -> Identity:
        """Find out which model is there now."""

    @abstractmethod
    def _count_tokens(self, request: Request[Schema]) -> int | None:
        """The prompt's length, if the tokenizer can be had."""

    @abstractmethod
    def _generate(self, request: Request[Schema]) -> Reply:
        """Decode greedily, under the schema."""


def _parse(text: str, schema: type[Schema]) -> Schema | None:
    try:
        # Some servers' grammars let a raw tab into a string.
        return schema.model_validate(json.loads(text, strict=False))
    except (ValueError, RecursionError):
        return None
