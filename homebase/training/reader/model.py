"""The reader in torch: an encoder with one linear layer on top, its batches and its loss."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from homebase.agent.labels import UNSERVED
from homebase.agent.reader.checkpoint import Settings
from homebase.agent.reader.words import encode
from homebase.training.data.request_corpus import Labelled, Request, text_of

Batch = dict[str, torch.Tensor]
_NEVER = -1e4
_HEAD_GAIN = 4  # the new layer has further to go than the encoder, at the same learning rate


def tokenizer_of(base: str) -> Tokenizer:
    tokenizer: Tokenizer = AutoTokenizer.from_pretrained(base).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


class ReaderModel(torch.nn.Module):
    def __init__(self, base: str, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        # On so few pieces, plain attention is several times quicker to train than the fused kind.
        # Dropout would take a third of a CPU's time, and the text is varied in its place.
        self.encoder = AutoModel.from_pretrained(
            base,
            add_pooling_layer=False,
            attn_implementation="eager",
            attention_probs_dropout_prob=0,
            hidden_dropout_prob=0,
        )
        # Words that the training text lacks must stay where they are, beside those that it has.
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        kinds = self.encoder.embeddings.token_type_embeddings.weight.data
        kinds[1] = kinds[0]  # the second kind of piece now marks a capital, and starts by meaning nothing
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, settings.heads["role"].stop)
        self.head.weight.data /= _HEAD_GAIN

    def scores(self, pieces: torch.Tensor, capitals: torch.Tensor, mask: Any = None) -> torch.Tensor:
        states = self.encoder(
            input_ids=pieces, token_type_ids=capitals, attention_mask=mask
        ).last_hidden_state
        return self.head(states) * _HEAD_GAIN

    def heads(self, batch: Batch) -> Batch:
        """Each head's scores, for each word of the batch or for each clause."""
        scores = (
            self.scores(batch["pieces"], batch["capitals"], batch["mask"])
            .flatten(0, 1)[batch["words"]]
            .float()
        )
        by_word = {name: scores[:, at] for name, at in self.settings.heads.items()}
        members = functional.one_hot(batch["clause"]).T.float()
        with torch.autocast(scores.device.type, enabled=False):
            means = {
                name: members @ by_word[name] / members.sum(1, keepdim=True) for name in ("intent", "stance")
            }
        role = by_word["role"].masked_fill(~batch["possible"][batch["clause"]], _NEVER)
        return {"start": by_word["start"][:, 0], "role": role, "word intent": by_word["intent"], **means}

    def forward(self, batch: Batch) -> Batch:
        heads = self.heads(batch)
        by_word = _among(heads.pop("word intent"), batch["intent"][batch["clause"]])
        # Per request, so that a long one weighs as much as all its words.
        total = sum(
            head_loss(name, scores, batch) * (0.3 if name == "role" else 1) for name, scores in heads.items()
        )
        return {"loss": (total + 0.03 * by_word) / len(batch["pieces"])}


def _among(scores: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    """Cross-entropy where any of several labels may be the right one."""
    return (scores.logsumexp(-1) - scores.masked_fill(~right, _NEVER).logsumexp(-1)).sum()


def head_loss(name: str, scores: torch.Tensor, batch: Batch) -> torch.Tensor:
    if name in ("intent", "role"):
        return _among(scores, batch[name])
    return functional.binary_cross_entropy_with_logits(scores, batch[name].float(), reduction="sum")


class Batcher:
    def __init__(self, tokenizer: Tokenizer, settings: Settings) -> None:
        self._tokenizer, self._settings = tokenizer, settings
        self._roles, self._clause = cache(self._roles_meant), cache(self._clause_labels)

    def __call__(self, requests: Sequence[Request]) -> Batch:
        encoded = [encode(text_of(request), self._tokenizer) for request in requests]
        width = max(len(one.pieces) for one in encoded)
        rows: dict[str, list[Any]] = {}
        clauses: list[Labelled] = []
        for number, (request, one) in enumerate(zip(requests, encoded, strict=True)):
            padding = [0] * (width - len(one.pieces))
            whole = {"pieces": one.pieces, "capitals": one.capitals, "mask": [1] * len(one.pieces)}
            for name, values in whole.items():
                rows.setdefault(name, []).append(values + padding)
            for first, (clause, starts, role, opens) in zip(
                one.firsts, labels_of(request, one.words), strict=False
            ):
                clauses += [clause] * starts
                word = {"words": number * width + first, "clause": len(clauses) - 1, "start": starts}
                for name, value in (*word.items(), ("role", self._roles(role, opens))):
                    rows.setdefault(name, []).append(value)
        rows["intent"], rows["possible"] = map(
            list, zip(*(self._clause(one.intent) for one in clauses), strict=True)
        )
        rows["stance"] = [[stance in one.stances for stance in self._settings.stances] for one in clauses]
        return {name: torch.from_numpy(np.array(values)) for name, values in rows.items()}

    def _roles_meant(self, role: str, opens: bool) -> Any:
        """Where a source leaves the role open, a word may begin a value or go on with one."""
        names = role.split("|")
        marks = ("", "+") if len(names) > 1 else ("" if opens or not role.isidentifier() else "+",)
        return np.isin(self._settings.roles, [mark + name for name in names for mark in marks])

    def _clause_labels(self, intent: str) -> tuple[Any, Any]:
        settings = self._settings
        intents = [f"none.{kind}" for kind in UNSERVED] if intent == "none" else intent.split("|")
        possible = [at for one in intents for at in settings.roles_of(one)]
        return np.isin(settings.intents, intents), np.isin(range(len(settings.roles)), possible)


def labels_of(request: Request, words: list[tuple[int, int]]) -> Iterator[tuple[Labelled, bool, str, bool]]:
    """For each word: its clause, whether it starts that, its role, and whether it starts a value."""
    places = []  # for each character, its clause and its piece
    for number, clause in enumerate(request):
        places += [(number, at) for at, (_, typed) in enumerate(clause.pieces) for _ in typed] + [(number, 0)]
    before = (-1, -1)
    for start, end in words:
        # Half of "Leo's" may be in a slot, and then all of it is.
        place = max(places[start:end], key=lambda one: request[one[0]].pieces[one[1]][0].isidentifier())
        clause = request[place[0]]
        yield clause, place[0] != before[0], clause.pieces[place[1]][0], place != before
        before = place
