"""Running a reader's network. Importing this takes a while, so it waits until something is to be read."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from homebase.actions.resolving.clauses import Clause
from homebase.agent.reader.checkpoint import NETWORK, TOKENIZER, Settings
from homebase.agent.reader.decoding import Scores, decode
from homebase.agent.reader.words import Encoded, encode


class Network:
    """One can serve several threads."""

    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a request is too short to share out
        options.graph_optimization_level = (
            onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        )  # done on export
        self._session = onnxruntime.InferenceSession(folder / NETWORK, options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self.settings = Settings.read(folder)
        if self._session.get_outputs()[0].shape[-1] != self.settings.heads["role"].stop:
            raise ValueError("its labels are those of another network")

    def read(self, text: str) -> list[Clause]:
        """The clauses of `text`, which cover it in order. Blank text has none."""
        encoded = encode(text, self._tokenizer)
        if not encoded.firsts:
            return [Clause("none", text.strip())] if text.strip() else []
        scores = self._scores(encoded)
        unread = len(encoded.words) - len(scores)
        clauses = decode(text, encoded.words, np.pad(scores, ((0, unread), (0, 0)), "edge"), self.settings)
        # Words past the encoder's reach go with the last that it read, and any of them may change everything.
        return [replace(clause, sure=False) for clause in clauses] if unread else clauses

    def _scores(self, encoded: Encoded) -> Scores:
        given = {"pieces": np.array([encoded.pieces]), "capitals": np.array([encoded.capitals])}
        return np.asarray(self._session.run(None, given)[0][0, encoded.firsts])
