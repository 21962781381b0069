"""Loading caches and collecting garbage while nobody types, so that the next replies are quick."""

import gc
from collections.abc import Callable, Iterator
from contextlib import suppress

_YOUNG_OBJECTS = 2500  # a command starts with far more, which would let a long sitting's garbage pile up


class WarmUp:
    """Loads what requests will need, then hides it all from the garbage collector.

    A full collection would otherwise walk ten years of indexes, and stop a reply for a tenth of a second.
    """

    def __init__(self, pieces: Iterator[None], is_quiet: Callable[[], bool]) -> None:
        self._pieces, self._is_quiet = pieces, is_quiet
        self._thresholds = gc.get_threshold()
        self.done = self._stopped = False

    def start(self) -> None:
        gc.freeze()
        gc.set_threshold(_YOUNG_OBJECTS)

    def go_on(self) -> None:
        """Called in a thread, which slows the rest of the process. So it gives way at the first key."""
        if not self._is_quiet():
            self.done = False
        while not (self.done or self._stopped) and self._is_quiet():
            if next(self._pieces, True):
                self._tidy()

    def _tidy(self) -> None:
        """Again after each spell of typing, or a screen that has since closed would never be freed."""
        _forget_closed_widgets()
        gc.unfreeze()
        gc.collect()
        self.start()
        self.done = True

    def stop(self) -> None:
        self._stopped = True
        gc.unfreeze()
        gc.set_threshold(*self._thresholds)


def _forget_closed_widgets() -> None:
    """Textual caches a method by its `self`, and so keeps the drawn lines of its last thousand widgets."""
    with suppress(ImportError, AttributeError):  # it is private, and a later Textual may do without it
        from textual._styles_cache import StylesCache

        StylesCache.get_inner_outer.cache_clear()
