"""The model to train: the base, with a new adapter or with what an earlier stage made."""

from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from homebase.errors import HomebaseError
from homebase.training.encoding import Encoder
from homebase.training.hardware import Hardware
from homebase.training.recipe import Recipe


def load_encoder(recipe: Recipe) -> Encoder:
    try:
        config, tokenizer = (
            AutoConfig.from_pretrained(recipe.base),
            AutoTokenizer.from_pretrained(recipe.base),
        )
    except (OSError, ValueError) as error:
        raise HomebaseError(f"I can't get the base model {recipe.base!r}: {error}") from None
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    return Encoder(tokenizer, config.is_encoder_decoder)


def load_model(recipe: Recipe, hardware: Hardware, earlier: Path | None = None) -> Any:
    source = str(earlier) if earlier and not recipe.lora else recipe.base
    config = AutoConfig.from_pretrained(source)
    if config.model_type == "t5":
        config.dropout_rate = 0.0
        if config.dense_act_fn == "gelu_new":  # the same function, in one kernel instead of eight
            config.dense_act_fn = "gelu_pytorch_tanh"
    family: Any = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
    model = family.from_pretrained(
        source,
        config=config,
        # Weights that are trained stay in float32, where small updates are not rounded away.
        dtype=getattr(torch, hardware.precision) if recipe.lora else torch.float32,
        attn_implementation="sdpa" if config.is_encoder_decoder else hardware.attention,
    )
    if recipe.lora is None:
        return model
    if earlier:
        return PeftModel.from_pretrained(model, earlier, is_trainable=True)
    lora = recipe.lora
    adapter = LoraConfig(
        r=lora.rank,
        lora_alpha=lora.alpha,
        target_modules=lora.targets if isinstance(lora.targets, str) else list(lora.targets),
        task_type="SEQ_2_SEQ_LM" if config.is_encoder_decoder else "CAUSAL_LM",
    )
    try:
        return get_peft_model(model, adapter)
    except ValueError as error:
        raise HomebaseError(f"`lora.targets` does not fit {recipe.base}: {error}") from None
