"""A transformers model in this process, with Outlines masking every token."""

import inspect
import threading
from pathlib import Path
from typing import Any

import outlines
import torch
from pydantic import BaseModel
from rapidfuzz.distance import Prefix
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache
from transformers.cache_utils import DynamicLayer

from localcite.errors import ModelError
from localcite.judges.generative.model import (
    ALTERNATIVES,
    Alternative,
    Identity,
    LanguageModel,
    OutOfTimeError,
    Reply,
    Request,
    Schema,
    Token,
    seconds_left,
)
from localcite.settings import Settings
from localcite.weights import locate, model_checksum


class InProcessModel(LanguageModel):
    """Decodes one reply at a time, reusing the work on what a prompt shares with the last."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        folder = locate(self.name)
        try:
            self._tokenizer, self._network = _load(folder, settings.device)
        except Exception as error:
            # transformers has no error family, and a broken folder can raise nearly anything.
            raise ModelError(f"the judge {self.name} cannot be loaded: {_gist(error)}") from None
        if not self._tokenizer.chat_template:
            raise ModelError(f"the judge {self.name} has no chat template; use an instruct model")
        context = getattr(self._network.config.get_text_config(), "max_position_embeddings", None)
        self._identity = Identity(self.name, model_checksum(folder), context)
        added = self._tokenizer.added_tokens_decoder.values()
        self._special_tokens = [token.content for token in added if token.special]
        self._outlines = outlines.from_transformers(self._network, self._tokenizer)
        # transformers renamed it within version 5.
        renamed = "cache" in inspect.signature(self._network.forward).parameters
        self._cache_argument = "cache" if renamed else "past_key_values"
        self._masks: dict[type[BaseModel], Any] = {}
        self._last: tuple[list[int], Any] | None = None
        self._lock = threading.Lock()

    def identify(self, deadline: float | None = None) -> Identity:
        self.identity = self._identity
        return self.identity

    def _count_tokens(self, request: Request[Schema]) -> int:
        return len(self._encode(request.prompt))

    def _encode(self, prompt: str) -> list[int]:
        # `neutralise` knows the usual shapes of chat tokens; here the very tokens are known.
        for special in self._special_tokens:
            prompt = prompt.replace(special, f"{special[0]} {special[1:]}")
        chat = self._tokenizer.apply_chat_template(
            [{"role": "user", "content": prompt}],
            add_generation_prompt=True,
            enable_thinking=False,
            tokenize=False,
        )
        return list(self._tokenizer.encode(chat, add_special_tokens=False, verbose=False))

    def _generate(self, request: Request[Schema]) -> Reply:
        if not self._lock.acquire(timeout=seconds_left(request.deadline, threading.TIMEOUT_MAX)):
            raise OutOfTimeError
        try:
            # Outlines would compile its mask kernel, which needs a C++ compiler.
            with torch.inference_mode(), torch.compiler.set_stance("force_eager"):
                return self._decode(request)
        except (RuntimeError, ValueError, MemoryError) as error:
            raise ModelError(f"the judge broke down: {_gist(error)}") from None
        finally:
            self._lock.release()

    def _decode(self, request: Request[Schema]) -> Reply:
        """Not `generate`, whose settings from the model would bend the label's probability."""
        mask = self._mask(request.schema)
        prompt = self._encode(request.prompt)
        cache = self._cache_for(prompt)
        unread = prompt[cache.get_seq_length() :]
        written: list[int] = []
        tokens: list[Token] = []
        finished = False
        while not finished and len(written) < request.max_tokens:
            seconds_left(request.deadline)
            ids = torch.tensor([unread], device=self._network.device)
            output = self._network(
                ids, use_cache=True, logits_to_keep=1, **{self._cache_argument: cache}
            )
            logits = mask(ids, output.logits[:, -1].float())[0]
            best = logits.log_softmax(-1).topk(ALTERNATIVES)
            unread = [int(best.indices[0])]
            finished = unread == [self._tokenizer.eos_token_id]
            if not finished:
                written += unread
                tokens.append(self._token(best.indices.tolist(), best.values.tolist()))
        self._last = prompt, cache
        return Reply(self._tokenizer.decode(written), tokens, cut_off=not finished)

    def _token(self, ids: list[int], logprobs: list[float]) -> Token:
        ranked = [
            Alternative(token=self._tokenizer.decode([number]), logprob=logprob)
            for number, logprob in zip(ids, logprobs, strict=True)
        ]
        return Token(token=ranked[0].token, logprob=ranked[0].logprob, top_logprobs=ranked)

    def _mask(self, schema: type[BaseModel]) -> Any:
        if schema not in self._masks:
            self._masks[schema] = outlines.Generator(self._outlines, schema).logits_processor
        self._masks[schema].reset()
        return self._masks[schema]

    def _cache_for(self, prompt: list[int]) -> Any:
        last, self._last = self._last, None
        # Sliding-window and recurrent layers cannot be wound back.
        if last is None or any(type(layer) is not DynamicLayer for layer in last[1].layers):
            return DynamicCache(config=self._network.config)
        earlier, cache = last
        shared = Prefix.similarity(earlier, prompt[:-1])
        cache.crop(shared - cache.get_seq_length())
        return cache


def _load(folder: Path, device: str) -> tuple[Any, Any]:
    if device == "auto":
        device = "cuda" if torch.cuda.is_available() else "cpu"
    safely = {"local_files_only": True, "trust_remote_code": False}
    # Most CPUs emulate half precision, many times slower than float32.
    dtype = "auto" if device == "cuda" else torch.float32
    network = AutoModelForCausalLM.from_pretrained(
        folder, dtype=dtype, use_safetensors=True, **safely
    )
    return AutoTokenizer.from_pretrained(folder, **safely), network.to(device)


def _gist(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
