"""The home folder: where each part lives, and reading and writing the parts that are text."""

import codecs
import os
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs

from homebase.disk import write_atomically
from homebase.errors import BadInput
from homebase.household.model import Household
from homebase.household.parse import parse_household
from homebase.household.yaml_text import FILE_NAME
from homebase.text import decode


def default_folder(name: str) -> Path:
    return platformdirs.user_data_path("homebase") / name


def chosen_home(path: Path | str | None = None) -> Path:
    """`path`, or else `HOMEBASE_HOME`, or else the platform's folder for user data."""
    chosen = path or os.environ.get("HOMEBASE_HOME") or default_folder("home")
    return Path(chosen).expanduser().absolute()


def shipped(name: str) -> Path:
    """A file that comes with Homebase: inside the wheel, or at the top of a checkout."""
    package = Path(__file__).parents[1]
    return package / "shipped" / name if (package / "shipped").is_dir() else package.parent / name


class HomeFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.household_file = root / FILE_NAME
        self.policies = root / "policies"
        self.calendar = root / "calendar"
        self.files = root / "files"
        self.outbox = root / "outbox"
        self.backups = root / "backups"
        self.locks = root / ".locks"
        self.database = root / "homebase.db"
        self._parsed: tuple[str, Household] | None = None

    def make_private(self) -> None:
        """Shut other accounts out. A closed folder also closes whatever is put into it later."""
        parts = (self.household_file, self.database, self.policies, self.calendar, self.files, self.outbox)
        for path in (self.root.resolve(), *parts, self.backups, self.locks):
            with suppress(OSError):  # it is not there yet, or its disk has no permissions
                mode = path.lstat().st_mode
                # Where a link leads, or a folder like /tmp, is not the home's to close.
                if mode & 0o077 and not (stat.S_ISLNK(mode) or mode & stat.S_ISVTX):
                    path.chmod(stat.S_IMODE(mode) & ~0o077)

    def household_text(self) -> str:
        try:
            return decode(self.household_file.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            raise BadInput(
                f"There is no {FILE_NAME} in {self.root}. "
                "Run `homebase init` to set up a home, or `homebase demo` to look around."
            ) from None
        except OSError as error:
            raise BadInput(f"I can't read {self.household_file}: {error.strerror}.") from None

    def household(self) -> Household:
        """The file as it is now, signed or not."""
        text, parsed = self.household_text(), self._parsed
        if parsed is None or parsed[0] != text:
            parsed = self._parsed = (text, parse_household(text))
        return parsed[1]

    def edit_household(self, edit: Callable[[str], str]) -> None:
        """Save `edit(text)`, unless the result is not a valid household."""
        text = edit(self.household_text())
        parse_household(text)
        marked = self.household_file.read_bytes().startswith(codecs.BOM_UTF8)
        write_atomically(self.household_file, text.encode("utf-8-sig" if marked else "utf-8"))

    def export_to(self, path: Path, content: str | bytes, *, replace: bool = False) -> None:
        """An export passes no gate, so it must never land on anything of the home's."""
        target = path.resolve()
        guarded = (self.files, self.calendar, self.policies) if not target.exists() else (self.root,)
        if any(target.is_relative_to(part.resolve()) for part in guarded):
            raise BadInput(f"{path} is part of the home. Export to somewhere else.")
        if target.exists() and not replace:
            raise BadInput(f"{path} is already there. Choose another name.")
        write_atomically(target, content)

    def policy_texts(self) -> dict[str, str]:
        """Each rules file's text, by its path within the home."""
        texts = {}
        for path in sorted(self.policies.glob("*.[mM][dD]")):
            if path.is_file() and not path.name.startswith("."):
                try:
                    texts[f"policies/{path.name}"] = decode(path.read_bytes())
                except OSError as error:
                    raise BadInput(f"I can't read {path}: {error.strerror}.") from None
        return texts
