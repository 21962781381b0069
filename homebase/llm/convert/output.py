"""Writing a GGUF one tensor at a time, so that a model need not fit in memory."""

import math
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from gguf import GGML_QUANT_SIZES, GGMLQuantizationType, GGUFWriter, quantize

from homebase.llm.convert.source import Floats
from homebase.llm.model import ModelError

OnProgress = Callable[[int, int], None]


@dataclass(frozen=True)
class Tensor:
    name: str
    shape: tuple[int, ...]
    load: Callable[[], Floats]


def number_format(precision: str, known: Sequence[str]) -> GGMLQuantizationType:
    if precision.upper() not in known:
        raise ModelError(f"{precision!r} is not a precision that I can write. Choose {', '.join(known)}.")
    return GGMLQuantizationType[precision.upper()]


def write_gguf(
    writer: GGUFWriter,
    tensors: Sequence[tuple[Tensor, GGMLQuantizationType]],
    out: Path,
    progress: OnProgress | None = None,
) -> None:
    """`out` appears only once it is whole."""
    for tensor, kind in tensors:
        block, block_bytes = GGML_QUANT_SIZES[kind]
        size = math.prod(tensor.shape) // block * block_bytes
        writer.add_tensor_info(tensor.name, tensor.shape, np.dtype(np.float32), size, raw_dtype=kind)
    out.parent.mkdir(parents=True, exist_ok=True)
    scratch = out.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        writer.write_header_to_file(scratch)
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for done, (tensor, kind) in enumerate(tensors, 1):
            writer.write_tensor_data(quantize(tensor.load(), kind))
            if progress:
                progress(done, len(tensors))
        writer.close()
        scratch.replace(out)
    finally:
        writer.close()
        scratch.unlink(missing_ok=True)
