"""The system's keyring, with one that is locked told apart from none at all."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from homebase.common.errors import HomebaseError, KeyringLocked
from homebase.common.network import within

PATIENCE = 30.0  # seconds for someone to answer the keyring's own prompt
_LOCKED = "This machine’s keyring is locked or not answering. Unlock it, as by logging in at its screen."
_reading = threading.Lock()  # so that unanswered prompts do not pile up


class NoKeyring(HomebaseError):
    """This process can find no keyring."""


@contextmanager
def _explained() -> Iterator[None]:
    import keyring.backend  # it takes a moment to load

    try:
        yield
    except keyring.errors.NoKeyringError:
        # A daemon can start before the keyring does, and the library would never look again.
        with suppress(KeyError):  # it had not looked
            keyring.backend.get_all_keyring.reset()
        keyring.core.init_backend()
        raise NoKeyring("This machine has no keyring.") from None
    except Exception:  # only some backends name a lock; the rest pass on whatever their system raised
        raise KeyringLocked(_LOCKED) from None


def read(vault: str, entry: str) -> str | None:
    """None if there is no such secret, or no keyring. Raises KeyringLocked."""
    import keyring

    def ask() -> str | None:
        if not _reading.acquire(timeout=PATIENCE):
            raise TimeoutError
        try:
            return keyring.get_password(vault, entry)
        finally:
            _reading.release()

    with suppress(NoKeyring), _explained():
        return within(PATIENCE, ask)
    return None


def write(vault: str, entry: str, secret: str) -> None:
    """Raises NoKeyring or KeyringLocked."""
    import keyring

    with _explained():
        keyring.set_password(vault, entry, secret)


def delete(vault: str, entry: str) -> None:
    """Raises KeyringLocked. It reads first, since macOS gives one error for a lock and for no such secret."""
    import keyring

    if read(vault, entry) is not None:
        with _explained():
            keyring.delete_password(vault, entry)
