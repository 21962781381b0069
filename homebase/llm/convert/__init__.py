"""Hugging Face safetensors to GGUF, with numpy and without torch."""

from homebase.llm.convert.adapter import convert_adapter
from homebase.llm.convert.whole_model import convert_model

__all__ = ["convert_adapter", "convert_model"]
