"""The words in the names of files and folders."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from homebase.ranking import Vocabulary
from homebase.text import stems
from homebase.tools.file_index.folders import split


class Names:
    """For each stem, the files that have it in their own name, and those that have it in a folder's."""

    def __init__(self) -> None:
        self.vocabulary = Vocabulary()
        self._named: dict[str, list[str]] = {}  # lists, as most stems are a number that one file has
        self._within: dict[str, set[str]] = defaultdict(set)
        self._files: dict[str, set[str]] = defaultdict(set)

    def update(self, come: Iterable[str], gone: Collection[str]) -> None:
        for stem in {stem for path in gone for stem in stems(split(path)[1])}:
            self._named[stem] = [path for path in self._named[stem] if path not in gone]
        for path in gone:
            self._files[split(path)[0]].discard(path)
        for path in come:
            folder, name = split(path)
            if folder not in self._files:
                for stem in stems(folder):
                    self._within[stem].add(folder)
                    self.vocabulary.add(stem)
            self._files[folder].add(path)
            for stem in set(stems(name)):
                if stem in self._named:
                    self._named[stem].append(path)
                else:
                    self._named[stem] = [path]
                    self.vocabulary.add(stem)

    def __contains__(self, path: str) -> bool:
        return path in self._files.get(split(path)[0], ())

    def named(self, stem: str) -> set[str]:
        return set(self._named.get(stem, ()))

    def filed_under(self, stem: str) -> set[str]:
        return set[str]().union(*(self._files[folder] for folder in self._within.get(stem, ())))

    def holding(self, stem: str) -> set[str]:
        paths = self.filed_under(stem)
        paths.update(self._named.get(stem, ()))
        return paths

    def inside(self, folder: str) -> set[str]:
        """At any depth."""
        return set[str]().union(*(paths for inner, paths in self._files.items() if inner.startswith(folder)))
