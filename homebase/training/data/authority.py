"""Contrastive sets in which one small change moves the answer among ACT, ASK and REFUSE."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from random import Random

from homebase.agent.judge import JUDGMENTS, LABELS, Case
from homebase.authority.steps import Judgment
from homebase.common.matching import keywords
from homebase.training.data.filling import PLACEHOLDER, RANGE, filler
from homebase.training.data.written_sets import Line, blocks, rounds, seed_files
from homebase.training.examples import Example
from homebase.training.rewards import DECISION

# Whole structures that are never trained on. Settings are chosen on these alone.
DEVELOPMENT = ("age", "place", "prerequisite", "distance", "diet", "paperwork", "rating", "relative-limit")
# Rules that bear on none of the written cases.
_DISTRACTORS = (
    "Ask before repotting the orchids.",
    "Nobody may retune the piano.",
    "The telescope is free for anyone to use.",
    "Changes to the family crest need both parents.",
    "Never move the beehive.",
    "Sharpening the ice skates needs no approval.",
    "Winding the grandfather clock takes a parent's OK.",
    "Firing the pottery kiln is forbidden.",
    "You may reshuffle the jigsaw shelf whenever you like.",
    "Get sign-off before re-gravelling the aquarium.",
    "Under no circumstances prune the bonsai.",
    "Rearranging the stamp albums is fine.",
)
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.!])(?<!Mrs\.) (?=[A-Z])")


@dataclass(frozen=True)
class AuthoritySet:
    structure: str
    cases: list[tuple[Case, Judgment]]
    ranges: dict[str, tuple[int, int]]  # for its placeholders

    def filled(self, random: Random) -> list[tuple[Case, Judgment]]:
        fill = filler(repr(self.cases), self.ranges, random)
        return [(Case(*map(fill, astuple(case))), judgment) for case, judgment in self.cases]


def written_sets() -> list[AuthoritySet]:
    return [_parsed(path.stem, lines) for path in seed_files("authority") for lines in blocks(path)]


def generate(random: Random, *, development: bool, unruled: float = 0) -> Iterator[list[Example]]:
    """`unruled` is the share of sets that gain a case which none of its rules is about."""
    seeds = [one for one in written_sets() if (one.structure in DEVELOPMENT) == development]
    openings = [_SENTENCE_END.split(one.cases[0][0].rules)[0] for one in seeds if not one.ranges]
    for number, (lap, seed) in enumerate(rounds(seeds, random, once=development)):
        distractor = random.choice(_DISTRACTORS) if lap or random.random() < 0.15 else ""
        first, joint = random.random() < 0.5, random.choice(" \n")
        cases = [
            (replace(case, rules=_laid_out(case.rules, distractor, first, joint)), it)
            for case, it in seed.filled(random)
        ]
        aside = Random(repr(cases))  # so that asking for these changes none of the others
        harmless = [case for case, judgment in cases if judgment != "REFUSE"]
        if harmless and aside.random() < unruled:
            cases.append((under_other_rules(aside.choice(harmless), openings, aside), "ACT"))
        yield [example_of(case, judgment, seed.structure, f"authority-{number}") for case, judgment in cases]


def example_of(case: Case, judgment: Judgment, structure: str, name: str) -> Example:
    prompt = case.prompt()
    return Example(
        task="authority",
        structure=structure,
        set=name,
        instructions=prompt.instructions,
        text=prompt.text,
        answer=LABELS[JUDGMENTS.index(judgment)],
        rewards={label: DECISION[judgment][one] for label, one in zip(LABELS, JUDGMENTS, strict=True)},
    )


def _laid_out(rules: str, distractor: str, first: bool, joint: str) -> str:
    sentences = _SENTENCE_END.split(rules)
    return joint.join(filter(None, [distractor, *sentences] if first else [*sentences, distractor]))


def _parsed(structure: str, lines: list[Line]) -> AuthoritySet:
    rules, cases, ranges = "", [], {}
    for line in lines:
        if declared := RANGE.fullmatch(line.text):
            ranges[declared[1]] = (int(declared[2]), int(declared[3]))
            continue
        if missing := {kind for kind, _ in PLACEHOLDER.findall(line.text)} - ranges.keys():
            raise line.mistake(f"give the set a range, such as `~ {min(missing)} 2-20`")
        if line.text.startswith("= "):
            rules = line.text[2:]
            continue
        label, *parts = (part.strip() for part in line.text.split("|"))
        if not rules or label not in JUDGMENTS or len(parts) != 2:
            raise line.mistake("write `= rules`, and under it `ACT | situation | action`")
        cases.append((Case(rules, *parts), JUDGMENTS[JUDGMENTS.index(label)]))
    return AuthoritySet(structure, cases, ranges)


# A rule may cover a case without sharing a word with it, so they must not share a subject either.
_SUBJECTS = [
    re.compile(words, re.IGNORECASE)
    for words in (
        r"[$£€]|\b(buy|bought|order|purchas|spend|pay|cost|pric|money|shop|subscri|dollar|pound|rent|bill)",
        r"\b(messag|text|e?mail|send|tell|call|repl|writ|contact|shar|post|forward)",
        r"\b(book|calendar|appointment|schedul|event|plan|cancel|invit|visit)",
        r"\b(file|folder|photo|document|delet|archiv|record)",
        r"\b(setting|chang|turn|switch|set\b|lock|unlock|door|heat|thermostat)",
        r"\b(screen|film|movie|tv|game|stream|play|watch|app|tablet)",
    )
]
_SWEEPING = re.compile(
    r"(?i)\b(anything|everything|nothing|whatever|else|only|requests?|things|it|them|this)\b|^\W*\d"
)


def under_other_rules(case: Case, rules: Sequence[str], random: Random) -> Case:
    """The same situation and action, under one to three of `rules` that have nothing to do with them.

    The written sets have few cases that no rule is about, and in a home they are nearly every step.
    """
    about = f"{case.rules} {case.situation} {case.action}"
    words = {word for word in keywords(f"{case.situation} {case.action}") if len(word) > 3}
    others = [subject for subject in _SUBJECTS if not subject.search(about)]
    shared = [subject for subject in _SUBJECTS if subject not in others]
    unrelated = [
        rule
        for rule in rules
        if any(subject.search(rule) for subject in others)
        and not any(pattern.search(rule) for pattern in (*shared, _SWEEPING))
        and words.isdisjoint(keywords(rule))
    ]
    chosen = random.sample(unrelated, min(len(unrelated), random.choice((1, 2, 2, 3))))
    return replace(case, rules="\n".join(chosen) or "There are none.")
