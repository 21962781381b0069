"""Finding files without walking `files/`. It is all a cache, checked against the disk at each use."""

from homebase.tools.file_index.index import FileIndex

__all__ = ["FileIndex"]
