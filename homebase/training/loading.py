"""The model to train: the base, with a new adapter or with what an earlier stage made."""

import os
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from homebase.common.errors import HomebaseError
from homebase.training.encoding import ExampleEncoder
from homebase.training.hardware import Hardware
from homebase.training.int8_products import use_int8_products
from homebase.training.recipe import Lora, Recipe, Size


def load_encoder(recipe: Recipe) -> ExampleEncoder:
    try:
        config = AutoConfig.from_pretrained(recipe.base)
        tokenizer = AutoTokenizer.from_pretrained(recipe.base)
    except (OSError, ValueError) as error:
        raise HomebaseError(f"I can't get the base model {recipe.base!r}: {error}") from None
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    return ExampleEncoder(tokenizer, config.is_encoder_decoder)


def size_of_base(recipe: Recipe) -> Size:
    """The base's shape, from its config alone, for a recipe that gives no `size`."""
    load_encoder(recipe)  # which explains a base that cannot be had
    config = AutoConfig.from_pretrained(recipe.base)
    with torch.device("meta"):
        parameters = _model_class(config).from_config(config).num_parameters()
    layers, width = config.num_hidden_layers, config.hidden_size
    return Size(parameters=parameters, layers=layers, width=width, vocabulary=config.vocab_size)


def _model_class(config: Any) -> Any:
    return AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM


def _number_type(recipe: Recipe, hardware: Hardware) -> Any:
    """Weights that are trained stay in float32, where small updates are not rounded away."""
    if recipe.lora:
        return torch.bfloat16 if hardware.precision == "bfloat16" else torch.float32
    handed_over = (
        hardware.is_sharded and os.environ.get("FSDP_CPU_RAM_EFFICIENT_LOADING", "").lower() == "true"
    )
    if handed_over and os.environ.get("RANK", "0") != "0" and hardware.precision == "bfloat16":
        # As they are stored, the weights are only mapped from their file. accelerate keeps their shapes,
        # widens those to float32, and fills them from the first process.
        return "auto"
    return torch.float32


def load_model(recipe: Recipe, hardware: Hardware, earlier: Path | None = None) -> Any:
    source = str(earlier) if earlier and not recipe.lora else recipe.base
    config = AutoConfig.from_pretrained(source)
    if config.model_type == "t5":
        config.dropout_rate = 0.0
        if config.dense_act_fn == "gelu_new":  # the same function, in one kernel instead of eight
            config.dense_act_fn = "gelu_pytorch_tanh"
    model = _model_class(config).from_pretrained(
        source,
        config=config,
        dtype=_number_type(recipe, hardware),
        attn_implementation="sdpa" if config.is_encoder_decoder else hardware.attention,
    )
    if recipe.lora is None:
        return model
    adapted = _with_adapter(model, recipe.lora, earlier)
    if hardware.precision == "int8":
        use_int8_products(adapted)
    return adapted


def _with_adapter(model: Any, lora: Lora, earlier: Path | None) -> Any:
    if earlier:
        return PeftModel.from_pretrained(model, earlier, is_trainable=True)
    adapter = LoraConfig(
        r=lora.rank,
        lora_alpha=lora.alpha,
        target_modules=lora.targets if isinstance(lora.targets, str) else list(lora.targets),
        task_type="SEQ_2_SEQ_LM" if model.config.is_encoder_decoder else "CAUSAL_LM",
    )
    try:
        return get_peft_model(model, adapter)
    except ValueError as error:
        raise HomebaseError(f"`lora.targets` does not fit {model.name_or_path}: {error}") from None
