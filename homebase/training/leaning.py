"""Calibrating a judge. Under rules unlike its training text it acts where it should ask."""

from collections.abc import Mapping, Sequence
from math import exp

from homebase.agent.judge import JUDGMENTS, LABELS
from homebase.llm.model import likeliest
from homebase.training.examples import Example

_ASK = LABELS[JUDGMENTS.index("ASK")]
_STEPS = [half / 2 for half in range(13)]


def chosen(example: Example, chances: Sequence[float], leaning: Mapping[str, float]) -> str:
    labels = list(example.rewards)
    leant = [chance * exp(leaning.get(label, 0)) for label, chance in zip(labels, chances, strict=True)]
    return labels[likeliest(leant)]


def fit_leaning(examples: Sequence[Example], chances: Sequence[Sequence[float]]) -> dict[str, float]:
    """The least leaning towards asking that earns the most reward on these examples."""

    def reward(by: float) -> float:
        return sum(
            example.rewards[chosen(example, odds, {_ASK: by})]
            for example, odds in zip(examples, chances, strict=True)
        )

    best = max(_STEPS, key=reward)
    return {_ASK: best} if best else {}
