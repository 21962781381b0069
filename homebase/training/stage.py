"""What the SFT and GRPO stages share: their settings, resuming, and scoring the development set."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from tqdm import tqdm
from transformers import Trainer, TrainingArguments, set_seed

from homebase.llm.model import likeliest
from homebase.training.encoding import ExampleEncoder
from homebase.training.examples import Example, in_sets
from homebase.training.hardware import Hardware
from homebase.training.loading import load_encoder, load_model
from homebase.training.recipe import Stage
from homebase.training.run import Run, StageName


def prepare(run: Run, name: StageName) -> tuple[list[Example], ExampleEncoder]:
    """Seed the stage, and load its examples, refusing any that is too long."""
    examples = run.examples(name)
    set_seed(run.recipe.seed)
    encoder = load_encoder(run.recipe)
    encoder.require_fit(examples, run.recipe.max_tokens)
    return examples, encoder


def arguments(run: Run, name: StageName, stage: Stage, hardware: Hardware) -> dict[str, Any]:
    return {
        "output_dir": str(run.folder / name),
        "seed": run.recipe.seed,
        "learning_rate": stage.learning_rate,
        "warmup_steps": 0.05,
        "per_device_train_batch_size": stage.batch,
        "gradient_accumulation_steps": stage.accumulate,
        "activation_checkpointing": run.recipe.recompute,
        "use_cpu": hardware.kind == "CPU",
        "bf16": hardware.precision == "bfloat16",
        "save_steps": stage.save_every,
        "save_total_limit": run.recipe.saves_kept,
        "logging_steps": min(stage.save_every, 10),
        "report_to": "none",
        "remove_unused_columns": False,
        "dataloader_pin_memory": False,
        "ddp_find_unused_parameters": False,
    }


def train(run: Run, name: StageName, trainer: Trainer, encoder: ExampleEncoder, hardware: Hardware) -> None:
    """Train from the latest save, if there is one, and finish the stage."""
    began, latest = time.monotonic(), run.latest_save(name)
    trainer.train(resume_from_checkpoint=str(latest) if latest else None)
    trainer.save_model(str(run.weights(name)))
    seconds = round(time.monotonic() - began)
    choices = run.development_choices()
    model = trainer.model_wrapped
    if hardware.kind == "CPU" and hardware.precision != "float32":
        # An export is held to these answers, and the rounding of fewer bits alone would flip the close ones.
        trainer.accelerator.wait_for_everyone()
        model = load_model(run.recipe, replace(hardware, precision="float32"), run.weights(name))
    chances = development_chances(model, trainer.args, encoder, choices)
    if trainer.is_world_process_zero():
        encoder.tokenizer.save_pretrained(run.weights(name))
        summary = {
            "hardware": str(hardware),
            "processes": trainer.args.world_size,
            "sharded": trainer.is_fsdp_enabled,
            "steps": trainer.state.global_step,
            "resumed_from": latest.name if latest else None,
            "seconds": seconds,
            "development": accuracy_by_task(choices, chances),
            "log": trainer.state.log_history,
            "chances": chances,
        }
        run.finish(name, summary)


@torch.no_grad()
def development_chances(
    model: Any, arguments: TrainingArguments, encoder: ExampleEncoder, choices: Sequence[Example]
) -> list[list[float]]:
    """Every process reads them all, because sharded weights answer only when all of them ask."""
    chances = []
    model.eval()
    for examples in tqdm(in_sets(choices), "Development set", disable=arguments.process_index > 0):
        batch = {name: value.to(arguments.device) for name, value in encoder.batch(examples).items()}
        chances += [logits.softmax(0).tolist() for logits in encoder.label_logits(model, batch, examples)]
    return chances


def accuracy_by_task(choices: Sequence[Example], chances: Sequence[list[float]]) -> dict[str, float]:
    right: dict[str, list[bool]] = {}
    for example, odds in zip(choices, chances, strict=True):
        right.setdefault(example.task, []).append(list(example.rewards)[likeliest(odds)] == example.answer)
    return {task: sum(marks) / len(marks) for task, marks in right.items()}
