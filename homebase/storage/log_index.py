"""Which parts of the log could hold some words, so that a search need not read the rest.

A search matches any part of a word, so what is indexed is every run of up to three letters. Neighbouring
entries say much the same, and are indexed as one block. The index only ever narrows: whoever searches still
checks each entry, as they are allowed to see it.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from homebase.common.text import fold
from homebase.storage.database import Records

BLOCK = 8  # entries; block n begins at entry n * BLOCK
_LONGEST_RUN = 3
_MOST_RUNS = 24  # of a pasted page, a few narrow the search as well as all would
_PAGE = 64
_WORD = re.compile(r"[^\W_]+")


def _runs(word: str, length: int) -> list[str]:
    return [word[at : at + length] for at in range(len(word) - length + 1)]


@lru_cache(maxsize=2048)
def _every_run(word: str) -> frozenset[str]:
    return frozenset(run for length in range(1, _LONGEST_RUN + 1) for run in _runs(word, length))


class LogIndex(Records):
    def _blocks(self) -> int:
        """The number of the first block that is not indexed yet."""
        last = self._db.row("SELECT rowid FROM log_index ORDER BY rowid DESC LIMIT 1")
        return last["rowid"] + 1 if last else 0

    def behind(self, last_entry: int) -> range:
        """The entries of each block that is whole but not indexed."""
        return range(self._blocks() * BLOCK, (last_entry + 1) // BLOCK * BLOCK)

    def add(self, texts: Iterable[tuple[int, str]]) -> None:
        """Each entry's number and folded text, a whole block at a time."""
        for block, entries in groupby(texts, key=lambda entry: entry[0] // BLOCK):
            words = {word for _, text in entries for word in _WORD.findall(text)}
            runs = " ".join(frozenset[str]().union(*map(_every_run, words)))
            self._db.execute("INSERT INTO log_index (rowid, runs) VALUES (?, ?)", block, runs)

    def spans(self, words: str, whole: range) -> Iterator[range]:
        """The entries within `whole` that may hold all of `words`, newest first."""
        runs = (
            run for word in _WORD.findall(fold(words)) for run in _runs(word, min(len(word), _LONGEST_RUN))
        )
        query = " ".join(f'"{run}"' for run in list(dict.fromkeys(runs))[:_MOST_RUNS])
        if not query:
            yield whole
            return
        before = self._blocks()
        yield range(max(before * BLOCK, whole.start), whole.stop)
        matching = "SELECT rowid FROM log_index WHERE log_index MATCH ? AND rowid >= ? AND rowid < ?"
        first = whole.start // BLOCK
        while rows := self._db.rows(f"{matching} ORDER BY rowid DESC LIMIT ?", query, first, before, _PAGE):
            yield from (range(block * BLOCK, (block + 1) * BLOCK) for (block,) in rows)
            before = rows[-1]["rowid"]
