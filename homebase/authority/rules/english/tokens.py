"""Typed tokens, and regular expressions over them.

A pattern is a regular expression whose letters are token kinds: `NOT MAY? VERB:add/move`.
`KIND:a/b` also asks for one of those tags, and `_` is any token.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count, groupby
from typing import Any

from homebase.authority.rules.meaning import NotUnderstood

_PARTICIPLES = frozenset({"sent", "bought", "spent", "put", "set", "read", "made", "left", "shown", "paid"})
# Nouns that are other words for a declared one, wherever only the subject matter counts.
SAME_SUBJECT = {"spend": "order", "calendar": "event", "folder": "file"}


@dataclass(frozen=True)
class Token:
    kind: str
    text: str  # as the author wrote it
    tag: str = ""
    value: Any = None  # its type follows from the kind

    def says(self, *openings: str) -> bool:
        return self.text.lower().startswith(openings)

    @property
    def is_plural(self) -> bool:
        return self.text.lower().endswith("s")

    @property
    def is_participle(self) -> bool:
        words = self.text.lower().partition(" …")[0].split()
        return any(word in _PARTICIPLES or (word.endswith(("ed", "en")) and word != "open") for word in words)


Tokens = list[Token]
Builder = Callable[[Tokens], Token | Tokens | None]
Rules = Iterable[tuple[str, Builder]]

# Every token is spelled at the same width, so look-behind works and an offset gives an index.
_WIDTH = 3
_LETTER = re.compile(r"_|([A-Z]+)(?::([a-z/]+))?")
_codes: dict[str, str] = {}
_unused_codes = map(chr, count(0x80))


def _code(name: str) -> str:
    """One character for a kind or a tag, since compiling long patterns is most of a command's wait."""
    return _codes.get(name) or _codes.setdefault(name, next(_unused_codes))


def _spelled(tokens: Sequence[Token]) -> str:
    return "".join(f"<{_code(token.kind)}{_code(token.tag)}" for token in tokens)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    def letter(match: re.Match[str]) -> str:
        tags = f"[{''.join(map(_code, match[2].split('/')))}]" if match[2] else "."
        return f"(?:<{_code(match[1]) if match[1] else '.'}{tags})"

    return re.compile(_LETTER.sub(letter, pattern).replace(" ", ""))


@cache
def _essentials(pattern: str) -> list[frozenset[str]]:
    """For each alternative, kinds that it cannot match without. Most patterns then need no compiling."""
    while (outer := re.sub(r"\([^()]*\)", "_", pattern)) != pattern:
        pattern = outer
    required = r"\b([A-Z]+)(?::[a-z/]+)?(?![\w:/?*{])"
    return [frozenset(re.findall(required, option)) for option in pattern.split("|")]


def _matches(tokens: Sequence[Token], pattern: str) -> Iterator[re.Match[str]]:
    kinds = {token.kind for token in tokens}
    if any(map(kinds.issuperset, _essentials(pattern))):
        yield from _compiled(pattern).finditer(_spelled(tokens))


def spans(tokens: Sequence[Token], pattern: str) -> list[tuple[int, int]]:
    return [(match.start() // _WIDTH, match.end() // _WIDTH) for match in _matches(tokens, pattern)]


def runs(tokens: Tokens, pattern: str) -> list[Tokens]:
    return [tokens[start:end] for start, end in spans(tokens, pattern)]


def first_run(tokens: Tokens, pattern: str) -> Tokens:
    return next(iter(runs(tokens, pattern)), [])


def decline(tokens: Tokens, pattern: str) -> None:
    """Raise NotUnderstood, quoting the words, if the pattern is found."""
    for run in runs(tokens, pattern):
        raise NotUnderstood.at(wording(run))


def has(tokens: Sequence[Token], pattern: str) -> bool:
    return any(_matches(tokens, pattern))


def rewrite(tokens: Tokens, pattern: str, build: Builder) -> Tokens:
    """Replace each match with what `build` makes of it. None leaves that match alone."""
    result = list(tokens)
    for start, end in reversed(spans(tokens, pattern)):
        built = build(tokens[start:end])
        if built is not None:
            result[start:end] = [built] if isinstance(built, Token) else built
    return result


def apply(tokens: Tokens, rules: Rules) -> Tokens:
    for pattern, build in rules:
        tokens = rewrite(tokens, pattern, build)
    return tokens


def of(tokens: Iterable[Token], *kinds: str) -> Tokens:
    return [token for token in tokens if token.kind in kinds]


def values(tokens: Iterable[Token], *kinds: str) -> list[Any]:
    return [token.value for token in of(tokens, *kinds)]


def wording(tokens: Iterable[Token]) -> str:
    # One phrase may stand for several tokens in a row.
    texts = (text for text, _ in groupby(token.text for token in tokens) if text)
    return re.sub(r" (?=[,;:.]|['’]s?\b)", "", " ".join(texts))


def merged(tokens: Tokens, kind: str, tag: str = "", value: object = None) -> Token:
    return Token(kind, wording(tokens), tag, value)


def named(names: str, text: str) -> Tokens:
    """Tokens for `names`, such as "NOT VERB:add", that all stand for `text`."""
    return [Token(kind, text, tag) for kind, _, tag in (name.partition(":") for name in names.split())]


def become(names: str) -> Builder:
    return lambda tokens: named(names, wording(tokens))


def recast(*parts: int | slice | str) -> Builder:
    """A run in a new order. A number or a slice picks from it; names stand for its first word."""

    def picked(run: Tokens, part: int | slice | str) -> Tokens:
        if isinstance(part, str):
            return named(part, run[0].text)
        return run[part] if isinstance(part, slice) else [run[part]]

    return lambda run: [token for part in parts for token in picked(run, part)]


def keep(*kinds: str) -> Builder:
    return lambda tokens: of(tokens, *kinds)


drop = keep()


def only_if(condition: bool, build: Builder) -> Builder:
    return lambda tokens: build(tokens) if condition else None


def only_for(openings: str | tuple[str, ...], build: Builder) -> Builder:
    """`build`, for just those of the wordings of a kind that begin so."""
    return lambda tokens: build(tokens) if tokens[0].text.lower().startswith(openings) else None


def only_word(word: str, build: Builder) -> Builder:
    """`build`, where the first token is that very word."""
    return lambda tokens: build(tokens) if tokens[0].text.lower() == word else None
