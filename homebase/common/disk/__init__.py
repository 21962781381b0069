"""Files in general: changing them safely, reading them as people saved them, and seeing them change."""

from homebase.common.disk.writing import (
    clear_scratch,
    flush_folder,
    make_folder,
    move_file,
    put_in_place,
    remove_file,
    write_atomically,
    write_new,
)

__all__ = [
    "clear_scratch",
    "flush_folder",
    "make_folder",
    "move_file",
    "put_in_place",
    "remove_file",
    "write_atomically",
    "write_new",
]
