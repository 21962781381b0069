"""A GGUF model on this machine, through llama-cpp-python."""

import ctypes
import json
import threading
import time
import weakref
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np

from homebase.llm.checkpoint import Weights
from homebase.llm.grammar import Grammar
from homebase.llm.llama_bindings import Pointer, lib, load_adapter, load_model, setting
from homebase.llm.llama_context import Context, EncoderContext, Stopped
from homebase.llm.model import Form, ModelError, Nonsense, Prompt
from homebase.llm.vocabulary import ChatVocabulary, Vocabulary

_CHAT_TOKENS = 4096
_ENCODER_TOKENS = 1024  # T5 was trained on 512, but its positions are relative


class LocalModel:
    reads_logits = True

    def __init__(self, weights: Weights) -> None:
        self.name, self.tuned = weights.name, weights.tuned
        self._weights = weights
        self._lock = threading.Lock()
        self._stop = ctypes.create_string_buffer(2)
        self._closed = False
        # Judging and planning each get a context, so that each keeps its own adapter and prompt prefix
        self._contexts: dict[str, Context] = {}
        self._model = load_model(weights.model)
        self._free = weakref.finalize(self, _free, self._model, self._contexts)
        self._free.atexit = False  # a background thread may still be computing
        try:
            self._adapters = {path: load_adapter(self._model, path) for path in weights.files[1:]}
            self._encodes = bool(lib.llama_model_has_encoder(self._model))
            # Untuned, it would have to plan in JSON, and T5 has no braces.
            self.plans = weights.plans and (weights.tuned or not self._encodes)
            if not lib.llama_model_has_decoder(self._model):
                raise ModelError(f"{self.name} cannot write. See `homebase model list` for models that can.")
            self._vocabulary = (Vocabulary if self._encodes else ChatVocabulary)(self._model)
            trained = lib.llama_model_n_ctx_train(self._model)
            usual = _ENCODER_TOKENS if self._encodes else min(trained, _CHAT_TOKENS)
            self._size = setting("HOMEBASE_CONTEXT") or usual
        except BaseException:
            self._free()
            raise

    @cached_property
    def fingerprint(self) -> str:
        try:
            return self._weights.fingerprint()
        except OSError as error:
            raise ModelError(f"I can't read {error.filename}: {error.strerror}.") from None

    def weigh(self, prompt: Prompt, labels: Sequence[str], *, seconds: float | None = None) -> list[float]:
        with self._exclusive(seconds):
            firsts = self._vocabulary.labels(labels)
            logits = self._context("judge", self._weights.judge).start(self._tokens(prompt, 0))[firsts]
        leant = logits.astype(np.float64) + [self._weights.leaning.get(label, 0) for label in labels]
        odds = np.exp(leant - leant.max())
        return [float(share) for share in odds / odds.sum()]

    def write(self, prompt: Prompt, grammar: Form, *, tokens: int, seconds: float | None = None) -> str:
        grammar = (
            grammar
            if isinstance(grammar, str)
            else lib.llama_grammar.json_schema_to_gbnf(json.dumps(grammar))
        )
        with self._exclusive(seconds), closing(Grammar(self._vocabulary, grammar)) as rules:
            context = self._context("planner", self._weights.planner)
            logits = context.start(self._tokens(prompt, tokens))
            written: list[int] = []
            while not self._vocabulary.ends(token := rules.take(logits)):
                if len(written) >= tokens:
                    raise Nonsense(f"{self.name} had not finished after {tokens} tokens.")
                written.append(token)
                logits = context.feed([token])
            return self._vocabulary.text(written)

    def close(self) -> None:
        self._closed = True
        self.interrupt()
        with self._lock:
            self._free()

    def _tokens(self, prompt: Prompt, answer: int) -> list[int]:
        tokens = self._vocabulary.prompt(prompt)
        needed = max(len(tokens), answer + 1) if self._encodes else len(tokens) + answer
        if needed > self._size:
            raise ModelError(
                f"That is too long for {self.name}: {needed} tokens, and it has room for {self._size}. "
                "Shorten it, or raise HOMEBASE_CONTEXT."
            )
        return tokens

    def _context(self, role: str, adapter: Path | None) -> Context:
        if role not in self._contexts:
            kind = EncoderContext if self._encodes else Context
            self._contexts[role] = kind(
                self._model, adapter and self._adapters[adapter], self._size, self._stop
            )
        return self._contexts[role]

    def interrupt(self) -> None:
        self._stop.value = b"!"

    @contextmanager
    def _exclusive(self, seconds: float | None) -> Iterator[None]:
        """Have the model to oneself until the deadline. Waiting for another thread counts towards it."""
        began = time.monotonic()
        slow = ModelError(f"{self.name} took more than {seconds or 0:g} seconds. A smaller model is quicker.")
        closed = ModelError(f"{self.name} has been closed.")
        if not self._lock.acquire(timeout=-1 if seconds is None else max(seconds, 0)):
            raise slow
        alarm = None
        try:
            self._stop.value = b""
            if self._closed:
                raise closed
            if seconds is not None:
                alarm = threading.Timer(seconds - (time.monotonic() - began), self.interrupt)
                alarm.daemon = True
                alarm.start()
            yield
        except Stopped:
            raise (closed if self._closed else slow) from None
        finally:
            if alarm:  # it must not go off in the next caller's turn
                alarm.cancel()
                alarm.join()
            self._lock.release()


def _free(model: Pointer, contexts: dict[str, Context]) -> None:
    for context in contexts.values():
        context.close()
    lib.llama_model_free(model)
