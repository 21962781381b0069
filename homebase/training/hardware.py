"""Which kind of device trains, and the precision and attention that suit it."""

import os
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Literal

import torch

from homebase.common.text import counted
from homebase.training.recipe import Lora


@dataclass(frozen=True)
class Hardware:
    kind: Literal["ROCm", "CUDA", "CPU"]
    name: str
    precision: Literal["bfloat16", "float32", "int8"]  # never float16, in which T5 overflows
    attention: Literal["eager", "sdpa", "flash_attention_2"]

    @property
    def is_sharded(self) -> bool:
        """Whether accelerate launched this process under FSDP, which it does not use on a CPU."""
        return self.kind != "CPU" and os.environ.get("ACCELERATE_USE_FSDP", "").lower() == "true"

    def __str__(self) -> str:
        return f"{self.kind} ({self.name}), {self.precision}, {self.attention} attention"


def detect(lora: Lora | None = None) -> Hardware:
    if not torch.cuda.is_available():
        # bfloat16 is twice as quick where the processor has it, and far slower where it is emulated.
        native = hasattr(torch.cpu, "get_capabilities") and torch.cpu.get_capabilities().get("avx512_bf16")
        threads = counted(torch.get_num_threads(), "thread")
        rounded = lora and lora.int8 and "fbgemm" in torch.backends.quantized.supported_engines
        return Hardware("CPU", threads, "bfloat16" if native else "int8" if rounded else "float32", "sdpa")
    # ROCm's torch answers to the name "cuda" too; only its version tells them apart.
    device, brain_floats = torch.cuda.get_device_properties(0), torch.cuda.is_bf16_supported(False)
    return Hardware(
        "ROCm" if torch.version.hip else "CUDA",
        device.name,
        "bfloat16" if brain_floats else "float32",
        "flash_attention_2" if brain_floats and find_spec("flash_attn") else "sdpa",
    )
