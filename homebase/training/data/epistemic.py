"""Sets in which the same five steps are offered, and what is known decides among them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from homebase.agent.next_step import LETTERS, NextStepQuestion
from homebase.training.data.written_sets import Line, blocks, rounds, seed_files
from homebase.training.examples import Example
from homebase.training.rewards import RIGHT, WRONG_STEP

DEVELOPMENT = ("development",)
_OPTION = re.compile(rf"([a-e]) ({'|'.join(WRONG_STEP)}): (.+)")
_CASE = re.compile(r"([a-e]) \| (.+)")


@dataclass(frozen=True)
class Option:
    kind: str
    words: str


@dataclass(frozen=True)
class EpistemicSet:
    topic: str
    task: str
    options: list[Option]
    cases: list[tuple[str, Option]]  # a state, and the right step in it


def written_sets() -> list[EpistemicSet]:
    return [_parsed(path.stem, lines) for path in seed_files("epistemic") for lines in blocks(path)]


def generate(random: Random, *, development: bool) -> Iterator[list[Example]]:
    seeds = [one for one in written_sets() if (one.topic in DEVELOPMENT) == development]
    for number, (_, seed) in enumerate(rounds(seeds, random, once=development)):
        options = random.sample(seed.options, len(seed.options))
        yield [_example(seed, state, options, right, f"epistemic-{number}") for state, right in seed.cases]


def _example(seed: EpistemicSet, state: str, options: list[Option], right: Option, name: str) -> Example:
    prompt = NextStepQuestion(seed.task, state, [option.words for option in options]).prompt()
    return Example(
        task="epistemic",
        structure=seed.topic,
        set=name,
        instructions=prompt.instructions,
        text=prompt.text,
        answer=LETTERS[options.index(right)],
        rewards={
            letter: RIGHT if option == right else WRONG_STEP[option.kind]
            for letter, option in zip(LETTERS, options, strict=True)
        },
    )


def _parsed(topic: str, lines: list[Line]) -> EpistemicSet:
    options, cases = dict[str, Option](), []
    if not lines[0].text.startswith("= "):
        raise lines[0].mistake("a set starts with `= task`")
    for line in lines[1:]:
        if option := _OPTION.fullmatch(line.text):
            options[option[1]] = Option(option[2], option[3])
        elif (case := _CASE.fullmatch(line.text)) and len(options) == len(LETTERS):
            cases.append((case[2], options[case[1]]))
        else:
            raise line.mistake("write five options like `a search: words`, then cases like `a | state`")
    return EpistemicSet(topic, lines[0].text[2:], list(options.values()), cases)
