"""Supervised tuning. A batch is whole sets, so that what a set shares cancels and its contrast stays."""

from typing import Any

from transformers import Trainer, TrainingArguments, set_seed

from homebase.training import stage
from homebase.training.encoding import Batch, ExampleEncoder
from homebase.training.examples import Example, in_sets
from homebase.training.hardware import Hardware
from homebase.training.loading import load_encoder, load_model
from homebase.training.run import Run


def train_sft(run: Run, hardware: Hardware) -> None:
    recipe, examples = run.recipe, run.examples("sft")
    set_seed(recipe.seed)
    encoder = load_encoder(recipe)
    encoder.require_fit(examples, recipe.max_tokens)
    settings = stage.arguments(run, "sft", recipe.sft, hardware) | {"num_train_epochs": recipe.sft.epochs}
    trainer = _trainer(load_model(recipe, hardware), encoder, in_sets(examples), settings)
    stage.train(run, "sft", trainer, encoder, hardware)


def _trainer(
    model: Any, encoder: ExampleEncoder, sets: list[list[Example]], settings: dict[str, Any]
) -> Trainer:
    def collate(drawn: list[list[Example]]) -> Batch:
        return encoder.batch([example for examples in drawn for example in examples])

    return Trainer(model, TrainingArguments(**settings), data_collator=collate, train_dataset=sets)
