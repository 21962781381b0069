"""One llama.cpp context: tokens in, the next token's logits out."""

import ctypes
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from homebase.llm.llama_bindings import Pointer, lib, new_context, stop_when_raised
from homebase.llm.model import ModelError

_BATCH = 512


class Stopped(Exception):
    """The stop flag was raised in the middle of a computation."""


class Context:
    """For a causal model. It does not recompute the start that a prompt shares with the one before."""

    def __init__(
        self, model: Pointer, adapter: Pointer | None, size: int, stop: "ctypes.Array[ctypes.c_char]"
    ) -> None:
        self._model, self._stop = model, stop
        self._batch = size if lib.llama_model_has_encoder(model) else min(size, _BATCH)
        self._pointer = new_context(model, size, self._batch, adapter)
        self._memory = lib.llama_get_memory(self._pointer)
        self._width = lib.llama_vocab_n_tokens(lib.llama_model_get_vocab(model))
        self._held: list[int] = []
        stop_when_raised(self._pointer, stop)

    def start(self, prompt: Sequence[int]) -> NDArray[np.float32]:
        """The logits of the answer's first token."""
        kept, most = 0, min(len(self._held), len(prompt) - 1)  # the last token must run to give logits
        while kept < most and self._held[kept] == prompt[kept]:
            kept += 1
        self._keep(kept)
        return self.feed(prompt[len(self._held) :])

    def feed(self, tokens: Sequence[int]) -> NDArray[np.float32]:
        for at in range(0, len(tokens), self._batch):
            self._run(lib.llama_decode, tokens[at : at + self._batch])
            self._held += tokens[at : at + self._batch]
        row = lib.llama_get_logits_ith(self._pointer, -1)
        logits = np.ctypeslib.as_array(row, (self._width,)).copy() if row else None
        if logits is None or not np.isfinite(logits).all():
            raise ModelError("The model gave no usable numbers. It may be damaged, or not one that writes.")
        return logits

    def close(self) -> None:
        lib.llama_free(self._pointer)

    def _keep(self, count: int) -> None:
        # A sliding window or a recurrent state has already lost the start, so it cannot be rewound
        if not (
            count
            and lib.llama_memory_seq_pos_min(self._memory, 0) == 0
            and lib.llama_memory_seq_rm(self._memory, 0, count, -1)
        ):
            count = 0
            lib.llama_memory_clear(self._memory, False)
        del self._held[count:]

    def _run(self, step: Callable[[Pointer, object], int], tokens: Sequence[int]) -> None:
        array = (lib.llama_token * len(tokens))(*tokens)
        status = step(self._pointer, lib.llama_batch_get_one(array, len(tokens)))
        if self._stop.value:  # checked here too, since a GPU does not look at the flag
            raise Stopped
        if status:
            raise ModelError(f"The model failed (llama.cpp's status {status}). It may be short of memory.")


class EncoderContext(Context):
    """An encoder reads the whole prompt at once, in both directions, so none of it can be kept."""

    def start(self, prompt: Sequence[int]) -> NDArray[np.float32]:
        self._keep(0)
        self._run(lib.llama_encode, prompt)
        return self.feed([max(lib.llama_model_decoder_start_token(self._model), 0)])
