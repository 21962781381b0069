"""The words in the names of files and folders."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from homebase.text import stems
from homebase.tools.file_index.folders import split
from homebase.tools.file_index.ranking import Vocabulary


def _is_serial(stem: str) -> bool:
    return stem.isdigit() and len(stem) > len("2027")


def _indexed(name: str) -> list[str]:
    """A camera gives each file a number of its own. Those are looked for, to save the memory."""
    return [stem for stem in stems(name) if not (_is_serial(stem) and stem in name)]


class Names:
    """For each stem, the files that have it in their own name, and those that have it in a folder's."""

    def __init__(self) -> None:
        self.vocabulary = Vocabulary()
        self._named: dict[str, list[str]] = {}
        self._within: dict[str, set[str]] = defaultdict(set)
        self._files: dict[str, tuple[str, ...]] = {}
        self.bare: set[str] = set()  # the files that have no extension

    def update(self, folder: str, files: tuple[str, ...]) -> set[str]:
        """Take these for the folder's files. Returns those that have come or gone."""
        for stem in stems(folder):
            self._within[stem].add(folder)
            self.vocabulary.add(stem)
        before, self._files[folder] = set(self._files.get(folder, ())), files
        come, gone = set(files) - before, before.difference(files)
        for stem in {stem for path in gone for stem in _indexed(path.removeprefix(folder))}:
            self._named[stem] = [path for path in self._named[stem] if path not in gone]
        for path in come:
            for stem in _indexed(path.removeprefix(folder)):
                self._named.setdefault(stem, []).append(path)
                self.vocabulary.add(stem)
        self.bare = self.bare - gone | {path for path in come if "." not in path.removeprefix(folder)}
        return come | gone

    def _paths(self, stem: str) -> list[str]:
        indexed = self._named.get(stem, [])
        if not _is_serial(stem):
            return indexed
        return indexed + [path for path in self if stem in path and stem in stems(split(path)[1])]

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self._files.values())

    def __contains__(self, path: str) -> bool:
        return path in self._files.get(split(path)[0], ())

    def named(self, stem: str) -> set[str]:
        return set(self._paths(stem))

    def filed_under(self, stem: str) -> set[str]:
        return set[str]().union(*(self._files[folder] for folder in self._within.get(stem, ())))

    def holding(self, stem: str) -> set[str]:
        paths = self.filed_under(stem)
        paths.update(self._paths(stem))
        return paths

    def inside(self, folder: str) -> set[str]:
        """At any depth."""
        return set[str]().union(*(paths for inner, paths in self._files.items() if inner.startswith(folder)))

    def among(self, paths: set[str]) -> set[str]:
        """Those of `paths` that are there."""
        folders = {split(path)[0] for path in paths}
        return set[str]().union(*(paths.intersection(self._files.get(folder, ())) for folder in folders))
