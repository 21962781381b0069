"""The written sets in `corpus/judgment/`, and drawing from them evenly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby
from pathlib import Path
from random import Random
from typing import TypeVar

from homebase.common.errors import BadInput
from homebase.household.folder import shipped

Seed = TypeVar("Seed")


@dataclass(frozen=True)
class Line:
    file: str
    number: int
    text: str

    def mistake(self, what: str) -> BadInput:
        return BadInput(f"{self.file}, line {self.number}: {what}.")


def seed_files(kind: str) -> list[Path]:
    return sorted((shipped("corpus") / "judgment" / kind).glob("*.txt"))


def blocks(path: Path) -> Iterator[list[Line]]:
    """The file's runs of lines, as blank lines divide them."""
    texts = enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
    lines = (Line(path.name, number, text.strip()) for number, text in texts if not text.startswith("#"))
    return (list(run) for filled, run in groupby(lines, lambda line: bool(line.text)) if filled)


def rounds(seeds: Sequence[Seed], random: Random, *, once: bool) -> Iterator[tuple[int, Seed]]:
    """Every seed in a shuffled order, with the number of its round. Unless `once`, the rounds never end."""
    for number in range(1) if once or not seeds else count():
        yield from ((number, seed) for seed in random.sample(seeds, len(seeds)))
