"""What the converter must know about an architecture."""

from abc import ABC, abstractmethod
from pathlib import Path

from gguf import GGUFWriter

from homebase.llm.convert.source import Config, Floats


class Architecture(ABC):
    gguf_name: str

    def __init__(self, config: Config) -> None:
        self.config = config

    @abstractmethod
    def rename(self, name: str) -> str | None:
        """llama.cpp's name for a tensor, or None for one that it does without. KeyError if unknown."""

    @abstractmethod
    def arrange(self, name: str, weights: Floats) -> Floats:
        """The tensor as llama.cpp wants it. Only rows move, so this serves a LoRA's B matrix too."""

    @abstractmethod
    def describe(self, writer: GGUFWriter, folder: Path) -> None:
        """Write the sizes and the tokenizer."""

    def extra_tensors(self) -> dict[str, Floats]:
        return {}
