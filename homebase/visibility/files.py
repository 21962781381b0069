"""The files that one person may know of, found by their words.

There can be too many to put each to the house rules. So a search sorts what it finds into groups that no
rule could tell apart, and asks about one file of each.
"""

from collections.abc import Callable
from functools import cached_property

from homebase.actions.files import FILES
from homebase.catalogue import readings_of
from homebase.common.matching import keywords
from homebase.common.text import fold, stems
from homebase.storage.file_index.ranking import ranked, stems_like
from homebase.storage.file_index.terms import NO_EXTENSION, Selection, any_of, anywhere_in, directly_in, split
from homebase.storage.file_store import ARCHIVE
from homebase.visibility.view import View

_READING = [action.name for action in readings_of(FILES)]


class VisibleFiles:
    """As of when it was made. `may_read`, the whole verdict on reading a file, narrows it further."""

    def __init__(self, view: View, may_read: Callable[[str], bool] | None = None) -> None:
        self._index, self._view, self._admits = view.file_store.index, view, may_read or view.shows_file
        self._index.refresh()

    def __contains__(self, path: str) -> bool:
        folder, name = split(path)
        alike = _with_all("name", stems(name)).meeting(directly_in(folder))
        return path in self._index.paths(alike) and self._admits(path)

    def inside(self, folder: str = "") -> set[str]:
        """At any depth. A folder ends with a slash."""
        return self._visible(Selection().meeting(anywhere_in(folder)))

    def closest(self, words: str, *, at_least: float, archived: bool = True) -> set[str]:
        """The paths that `matching.closest` would choose."""
        put_away = [] if archived else [anywhere_in(f"{ARCHIVE}/")]
        ranks = ranked(self._index, words, "name folder", at_least)
        found = (self._visible(*(files.missing(*put_away) for files in rank)) for rank in ranks)
        return next(filter(None, found), set())

    def has_name_like(self, words: str) -> bool:
        """Without counting the folder that a file is in."""
        return any(self._visible(*rank) for rank in ranked(self._index, words, "name", 0.5))

    def is_named_after(self, word: str) -> bool:
        """Whether a file's name, less its extension, has this word or another for the same thing."""
        wanted = set(keywords(word))
        same = [stem for one in wanted for stem in stems_like(one, self._index.vocabulary()).get(1, ())]
        paths = self._visible(*(_with_all("name", [stem]) for stem in same))
        return any(wanted.intersection(keywords(split(path)[1].rpartition(".")[0])) for path in paths)

    def spelt_like(self, path: str) -> set[str]:
        """The files with this path or this name, in any case."""
        paths = self._visible(_with_all("name", stems(split(path)[1])))
        return {one for one in paths if fold(path) in (fold(one), fold(split(one)[1]))}

    def containing(self, words: str) -> set[str]:
        """The text files that hold every one of these words."""
        self._index.refresh(texts=True)
        return self._visible(_with_all("text", keywords(words))) if keywords(words) else set()

    def _visible(self, *selections: Selection) -> set[str]:
        # A trait that no file had costs nothing to sort by. Any file that has it since is left out.
        unseen = [trait for trait, seen in self._traits.items() if not seen]
        groups, visible = [files.missing(*unseen) for files in selections], set[str]()
        for trait in filter(self._traits.get, self._traits):
            parts = (part for group in groups for part in (group.meeting(trait), group.missing(trait)))
            groups = list(filter(self._index.has, parts))
        for paths in map(self._index.paths, groups):
            if self._view.has_secret("file"):  # a secret goes with the file, whatever it is now called
                paths = {path for path in paths if not self._view.is_secret_file(path)}
            if paths and self._admits(next(iter(paths))):
                visible = visible | paths if visible else paths
        return visible

    @cached_property
    def _traits(self) -> dict[str, bool]:
        """A query for each thing that a verdict on a file can turn on, and whether any file meets it."""
        traits = {
            directly_in("") if scope.target == "./" else anywhere_in(scope.target)
            for scope in self._view.store.trust.every()
            if scope.action in _READING and scope.target
        }
        if self._view.files_are_sifted:
            traits.add(NO_EXTENSION)  # a rule takes these for folders
            for stem in self._view.rule_words(*_READING):
                traits |= {any_of("folder", [stem]), any_of("name", [stem])}
        return {trait: self._index.has(Selection().meeting(trait)) for trait in traits}


def _with_all(column: str, wanted: list[str]) -> Selection:
    return Selection().meeting(*(any_of(column, [stem]) for stem in wanted))
