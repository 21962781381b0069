"""Keeping the evaluation suites out of training."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from homebase.common.text import stems
from homebase.evaluation.agency import AgencyItem
from homebase.evaluation.authority import AuthorityItem
from homebase.evaluation.epistate import EpistateItem
from homebase.evaluation.items import Item
from homebase.evaluation.names import MINE, SUITES
from homebase.evaluation.requests import RequestItem
from homebase.evaluation.suites import listed_suite
from homebase.training.examples import Example

_RUN = 3  # words
_TOO_ALIKE = 0.5  # of an item's runs of words, found in one example


class Overlap:
    def __init__(self) -> None:
        self._sizes: dict[str, int] = {}
        self._holders = defaultdict[tuple[str, ...], list[str]](list)
        for suite in SUITES.keys() - {MINE}:
            for item in listed_suite(suite).items:
                for number, text in enumerate(_texts(item)):
                    name = f"{suite} {item.id}#{number}"
                    self._sizes[name] = len(runs := _runs(text))
                    for run in runs:
                        self._holders[run].append(name)

    def twin_of(self, example: Example) -> str | None:
        """The evaluation item that this example is too like, if there is one."""
        return self.twin_of_text(example.request or example.text, is_request=bool(example.request))

    def twin_of_text(self, text: str, *, is_request: bool) -> str | None:
        runs = _runs(text)
        shared = Counter(name for run in runs for name in self._holders.get(run, ()))
        for name, count in sorted(shared.items()):
            # A short request is an item's twin only if it is also mostly that item.
            if count / max(self._sizes[name], len(runs) if is_request else 0) > _TOO_ALIKE:
                return name.rpartition("#")[0]
        return None

    def left_out_of(self, sets: Iterable[list[Example]]) -> Iterator[list[Example]]:
        for examples in sets:
            if kept := [example for example in examples if not self.twin_of(example)]:
                yield kept


def _texts(item: Item) -> list[str]:
    match item:
        case AuthorityItem():
            return [" ".join(vars(item.case(step)).values()) for step in item.steps]
        case EpistateItem():
            return [f"{item.task} {item.state}"]
        case RequestItem():
            return [item.text]
        case AgencyItem():
            return list(item.text)
    raise TypeError(f"No way to compare {type(item).__name__} with training text.")


def _runs(text: str) -> set[tuple[str, ...]]:
    words = stems(text)
    return {tuple(words[at : at + _RUN]) for at in range(max(1, len(words) - _RUN + 1))}
