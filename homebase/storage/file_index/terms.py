"""What the index holds about each file, and the FTS5 queries that ask for it."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from homebase.common.text import stems

TEXT_FILE, NO_EXTENSION = "marks: text", "marks: bare"


def split(path: str) -> tuple[str, str]:
    """Its folder and its name. A folder is written with its last slash, and the top one is empty."""
    cut = path.rfind("/") + 1
    return path[:cut], path[cut:]


def any_of(columns: str, wanted: Iterable[str]) -> str:
    return "{" + columns + "}: (" + " OR ".join(f'"{stem}"' for stem in wanted) + ")"


def directly_in(folder: str) -> str:
    return f"marks: in{folder.encode(errors='replace').hex()}"  # hex makes one word of any path


def anywhere_in(folder: str) -> str:
    return f"marks: under{folder.encode(errors='replace').hex()}"


@lru_cache(maxsize=1)  # files come a folder at a time
def _about(folder: str) -> tuple[str, str]:
    above = [folder[: at + 1] for at, letter in enumerate(folder) if letter == "/"]
    return " ".join(stems(folder)), " ".join([directly_in(folder), *map(anywhere_in, ["", *above])])


def columns_of(path: str) -> tuple[str, str, str]:
    """The stems of its name, those of its folders, and a mark for each query above that it meets."""
    folder, name = split(path)
    filed, marks = _about(folder)
    if name.lower().endswith((".txt", ".md", ".csv")):
        marks += f" {TEXT_FILE}"
    elif "." not in name:
        marks += f" {NO_EXTENSION}"
    return " ".join(stems(name)), filed, marks.replace("marks: ", "")


class Selection(NamedTuple):
    """The files that meet all of some queries and none of some others."""

    met: tuple[str, ...] = ()
    missed: tuple[str, ...] = ()

    def meeting(self, *queries: str) -> "Selection":
        return Selection(self.met + queries, self.missed)

    def missing(self, *queries: str) -> "Selection":
        return Selection(self.met, self.missed + queries)

    def __str__(self) -> str:
        met = " AND ".join(self.met) or anywhere_in("")
        return f"({met}) NOT ({' OR '.join(self.missed)})" if self.missed else met
