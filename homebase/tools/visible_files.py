"""The files that one person may know of, found by their words.

There can be too many to put each to the house rules. So a search sorts what it finds into groups that no
rule could tell apart, and asks about one file of each.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from homebase.matching import Query, keywords
from homebase.text import fold, stems
from homebase.tools.file_index.folders import split
from homebase.tools.file_index.names import Names
from homebase.tools.file_index.ranking import ranked
from homebase.tools.shelf import ARCHIVE
from homebase.tools.view import View

_READING = ("file.read", "file.find")


class VisibleFiles:
    """As of when it was made. `may_read`, the whole verdict on reading a file, narrows it further."""

    def __init__(self, view: View, may_read: Callable[[str], bool] | None = None) -> None:
        self._index, self._view, self._admits = view.shelf.index, view, may_read or view.shows_file
        self._index.refresh()

    def __contains__(self, path: str) -> bool:
        with self._index.names() as names:
            present = path in names
        return present and self._admits(path)

    def inside(self, folder: str = "") -> set[str]:
        """At any depth. A folder ends with a slash."""
        with self._index.names() as names:
            paths = names.inside(folder)
        return self._sifted(paths)

    def closest(self, words: str, *, at_least: float, archived: bool = True) -> set[str]:
        """The paths that `matching.closest` would choose."""
        with self._index.names() as names:
            ranks = ranked(Query(words), names.vocabulary, names.holding, at_least)
            put_away = set() if archived else names.inside(f"{ARCHIVE}/")
        return self._first(paths - put_away if put_away else paths for paths in ranks)

    def has_name_like(self, words: str) -> bool:
        """Without counting the folder that a file is in."""
        with self._index.names() as names:
            ranks = ranked(Query(words), names.vocabulary, names.named, 0.5)
        return bool(self._first(ranks))

    def is_named_after(self, word: str) -> bool:
        """Whether a file's name, less its extension, has this word or another for the same thing."""
        wanted = set(keywords(word))
        with self._index.names() as names:
            same = (stem for one in wanted for stem in names.vocabulary.near(one).get(1, ()))
            paths = set[str]().union(*map(names.named, same))
        titles = (split(path)[1].rpartition(".")[0] for path in self._sifted(paths))
        return any(wanted.intersection(keywords(title)) for title in titles)

    def spelt_like(self, path: str) -> set[str]:
        """The files with this path or this name, in any case."""
        with self._index.names() as names:
            paths = _with_every_stem(split(path)[1], names)
        return self._sifted({one for one in paths if fold(path) in (fold(one), fold(split(one)[1]))})

    def containing(self, words: str) -> set[str]:
        return self._sifted(self._index.containing(keywords(words)))

    def _first(self, ranks: Iterable[set[str]]) -> set[str]:
        return next(filter(None, map(self._sifted, ranks)), set())

    def _sifted(self, paths: set[str]) -> set[str]:
        if self._view.has_secret("file"):  # a secret goes with the file, whatever it is now called
            paths = {path for path in paths if not self._view.is_secret_file(path)}
        barred = [group for group in self._alike(paths) if not self._admits(next(iter(group)))]
        return paths.difference(*barred) if barred else paths

    def _alike(self, paths: set[str]) -> list[set[str]]:
        groups = [paths] if paths else []
        for trait in self._traits if groups else ():
            groups = [part for group in groups for part in _parted(group, trait)]
        return groups

    @cached_property
    def _traits(self) -> list[set[str]]:
        """For each thing that a verdict on a file can turn on, the files of which it is true."""
        with self._index.names() as names:
            traits = (*self._ruled_traits(names), *self._moved_folders(names))
        return [trait for trait in traits if trait]

    def _ruled_traits(self, names: Names) -> Iterator[set[str]]:
        if self._view.files_are_sifted:
            yield names.bare  # a rule takes these for folders
            for stem in self._view.rule_words(*_READING):
                yield from (names.filed_under(stem), names.named(stem))

    def _moved_folders(self, names: Names) -> Iterator[set[str]]:
        for scope in self._view.store.trust.every():
            if scope.action in _READING and scope.target == "./":
                yield {path for path in names.inside("") if "/" not in path}
            elif scope.action in _READING and scope.target:
                yield names.inside(scope.target)


def _parted(group: set[str], trait: set[str]) -> list[set[str]]:
    within = group & trait
    return [within, group - within] if 0 < len(within) < len(group) else [group]


def _with_every_stem(name: str, names: Names) -> set[str]:
    holders = list(map(names.named, stems(name)))
    return set.intersection(*holders) if holders else names.inside("")
