"""Examples as tokens, laid out exactly as the assistant's runtime will lay them out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from homebase.common.errors import BadInput
from homebase.training.examples import Example

IGNORED = -100  # no loss is taken here
Batch = dict[str, torch.Tensor]


@dataclass(frozen=True)
class ExampleEncoder:
    tokenizer: Any
    has_encoder: bool  # T5 reads the prompt apart from the answer; Llama reads on from it

    def prompt(self, example: Example) -> list[int]:
        if self.has_encoder:
            return list(self.tokenizer(str(example.prompt)).input_ids)
        chat = self.tokenizer.apply_chat_template(
            example.prompt.messages, tokenize=False, add_generation_prompt=True
        )
        return self._tokens(chat)

    def answer(self, example: Example) -> list[int]:
        """A choice is read from its first token, so that is all that there is to learn."""
        tokens = self._tokens(example.answer)
        return tokens[:1] if example.rewards else [*tokens, self.tokenizer.eos_token_id]

    def labels(self, example: Example) -> list[int]:
        return [self._tokens(label)[0] for label in example.rewards]

    def said(self, example: Example, tokens: Sequence[int], limit: int | None = None) -> str:
        """What a sampled answer comes to. For a choice, the label that its first token starts, if any.

        A plan that was cut off at `limit` comes to nothing, as it would in a home.
        """
        if example.rewards:
            return dict(zip(self.labels(example), example.rewards, strict=True)).get(tokens[0], "")
        if len(tokens) == limit and tokens[-1] != self.tokenizer.eos_token_id:
            return ""
        return str(self.tokenizer.decode(tokens, skip_special_tokens=True))

    def require_fit(self, examples: Sequence[Example], most: int) -> None:
        for example in examples:
            if (length := len(self.prompt(example)) + len(self.answer(example))) > most:
                raise BadInput(
                    f"An example in {example.set} has {length} tokens. Raise `max_tokens` to fit it."
                )

    def batch(self, examples: Sequence[Example]) -> Batch:
        """Padded on the right, with loss on the assistant's tokens only."""
        inputs, targets = [self.prompt(one) for one in examples], [self.answer(one) for one in examples]
        if not self.has_encoder:
            pairs = list(zip(inputs, targets, strict=True))
            inputs = [prompt + answer for prompt, answer in pairs]
            targets = [[IGNORED] * len(prompt) + answer for prompt, answer in pairs]
        return {
            "input_ids": _padded(inputs, self.tokenizer.pad_token_id),
            "attention_mask": _padded([[1] * len(tokens) for tokens in inputs], 0),
            "labels": _padded(targets, IGNORED),
        }

    def label_logits(self, model: Any, batch: Batch, examples: Sequence[Example]) -> list[torch.Tensor]:
        """For each choice in the batch, the logits of its labels where the answer starts."""
        if self.has_encoder:
            starts = model(**batch, use_cache=False).logits[:, 0]
        else:
            before_answer = (batch["labels"] != IGNORED).int().argmax(dim=1) - 1
            given = {name: batch[name] for name in ("input_ids", "attention_mask")}
            logits = model(**given, use_cache=False, logits_to_keep=before_answer).logits
            starts = logits.diagonal().T
        return [row[self.labels(one)].float() for row, one in zip(starts, examples, strict=True)]

    def _tokens(self, text: str) -> list[int]:
        return list(self.tokenizer(text, add_special_tokens=False).input_ids)


def _padded(rows: list[list[int]], filler: int) -> torch.Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=filler)
