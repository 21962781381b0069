"""A PEFT LoRA as a GGUF adapter."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from gguf import GGUFWriter, Keys

from homebase.llm.convert.output import Tensor, number_format, write_gguf
from homebase.llm.convert.source import read_json, read_safetensors, reading
from homebase.llm.convert.whole_model import architecture_of
from homebase.llm.model import ModelError

_BEYOND_LORA = ("use_dora", "alpha_pattern", "modules_to_save", "layer_replication")


def convert_adapter(
    peft_folder: Path | str, base: Path | str | Mapping[str, Any], out: Path | str, precision: str = "F16"
) -> Path:
    """`base` is the base model's config, or the folder that holds its config.json."""
    folder, out, kind = Path(peft_folder), Path(out), number_format(precision, ("F16", "F32"))
    with reading(folder):
        architecture = architecture_of(
            dict(base) if isinstance(base, Mapping) else read_json(Path(base) / "config.json")
        )
        settings = read_json(folder / "adapter_config.json")
        if settings["peft_type"] != "LORA":
            raise _not_plain(settings["peft_type"])
        if extra := next((key for key in _BEYOND_LORA if settings.get(key)), None):
            raise _not_plain(extra)
        tensors = []
        for name, stored in sorted(read_safetensors(folder / "adapter_model.safetensors").items()):
            part = re.fullmatch(r"base_model\.model\.(.+)\.lora_([AB])\.weight", name)
            if not part or not (target := architecture.rename(f"{part[1]}.weight")):
                raise _not_plain(name)
            weights = stored.load()
            if part[2] == "B":
                weights = architecture.arrange(target, weights)
                if settings.get("use_rslora"):  # llama.cpp divides alpha by the rank, rsLoRA by its root
                    weights = weights * np.float32(weights.shape[1] ** 0.5)
            tensors.append((Tensor(f"{target}.lora_{part[2].lower()}", weights.shape, weights.copy), kind))
        writer = GGUFWriter(None, architecture.gguf_name)
        writer.add_type("adapter")
        writer.add_string(Keys.Adapter.TYPE, "lora")
        writer.add_float32(Keys.Adapter.LORA_ALPHA, float(settings["lora_alpha"]))
        write_gguf(writer, tensors, out)
    return out


def _not_plain(what: str) -> ModelError:
    return ModelError(
        f"A GGUF adapter holds only plain LoRA on linear layers, and this one has {what}. "
        "Merge it into its base and convert the whole model."
    )
