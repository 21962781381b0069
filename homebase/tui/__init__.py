"""The terminal app. It shows what a `Session` gives and passes on what people answer; it decides nothing."""

from homebase.home import Home
from homebase.tui.app import HomebaseApp

__all__ = ["HomebaseApp", "run"]


def run(home: Home, person: str | None = None) -> None:
    """Open the app until someone quits. `person` starts signed in, so check their PIN first."""
    HomebaseApp(home, person).run()
