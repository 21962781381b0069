"""Greedy choice of the next token under a GBNF grammar."""

import numpy as np
from numpy.typing import NDArray

from homebase.llm.llama_bindings import lib
from homebase.llm.model import ModelError
from homebase.llm.vocabulary import Vocabulary

_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])


class Grammar:
    """Tracks how far one answer has got through the grammar. Each answer needs a new one."""

    def __init__(self, vocabulary: Vocabulary, source: str) -> None:
        self._vocabulary = vocabulary
        self._sampler = lib.llama_sampler_init_grammar(vocabulary.pointer, source.encode(), b"root")
        if not self._sampler:
            raise ModelError("The grammar for the model's answer is not valid GBNF.")

    def take(self, logits: NDArray[np.float32]) -> int:
        """The likeliest token that the grammar allows, which then counts as written."""
        logits[self._vocabulary.unwritable] = -np.inf
        # Checking the whole vocabulary can cost more than the model's own step, so try the favourites first
        token = self._best(logits, np.array([logits.argmax()]))
        if token is None:
            token = self._best(logits, np.argsort(-logits)[:256])
        if token is None:
            token = self._best(logits, np.arange(len(logits)))
        if token is None:
            raise ModelError("The model has no token for what the grammar needs next.")
        if not self._vocabulary.ends(token):
            lib.llama_sampler_accept(self._sampler, token)
        return token

    def close(self) -> None:
        lib.llama_sampler_free(self._sampler)

    def _best(self, logits: NDArray[np.float32], tokens: NDArray[np.intp]) -> int | None:
        candidates = np.zeros(len(tokens), _CANDIDATE)
        candidates["id"], candidates["logit"] = tokens, logits[tokens]
        array = lib.llama_token_data_array(
            candidates.ctypes.data_as(lib.llama_token_data_p), len(tokens), -1, False
        )
        lib.llama_sampler_apply(self._sampler, array)
        best = candidates[candidates["logit"].argmax()]
        return int(best["id"]) if np.isfinite(best["logit"]) else None
