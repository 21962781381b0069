"""Supervised tuning. A batch is whole sets, so that what a set shares cancels and its contrast stays."""

from itertools import chain

from transformers import Trainer, TrainingArguments

from homebase.training import stage
from homebase.training.examples import in_sets
from homebase.training.hardware import Hardware
from homebase.training.loading import load_model
from homebase.training.run import Run


def train_sft(run: Run, hardware: Hardware) -> None:
    recipe = run.recipe
    examples, encoder = stage.prepare(run, "sft")
    settings = stage.arguments(run, "sft", recipe.sft, hardware) | {"num_train_epochs": recipe.sft.epochs}
    trainer = Trainer(
        load_model(recipe, hardware),
        TrainingArguments(**settings),
        data_collator=lambda sets: encoder.batch(list(chain(*sets))),
        train_dataset=in_sets(examples),
    )
    stage.train(run, "sft", trainer, encoder, hardware)
