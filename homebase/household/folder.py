"""The home folder: where each part lives, and reading and writing the parts that are text."""

import os
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from homebase.common.disk.encodings import decode, encoded_like
from homebase.common.disk.reading import in_any_case, read_saved, read_text, too_large
from homebase.common.disk.stamps import stamp_of
from homebase.common.disk.writing import write_atomically
from homebase.common.errors import BadInput
from homebase.common.limits import LARGEST_HOUSEHOLD, LARGEST_RULES_FILE, MOST_RULES_FILES
from homebase.household.model import Household
from homebase.household.parse import parse_household
from homebase.household.yaml_nodes import FILE_NAME

# What an editor may save rules as, unasked. Its backups and a system's own files end otherwise.
_DOCUMENTS = ("", ".txt", ".text", ".markdown", ".rtf", ".doc", ".docx", ".odt", ".pages", ".pdf")


def default_folder(name: str) -> Path:
    import platformdirs

    return platformdirs.user_data_path("homebase") / name


def chosen_home(path: Path | str | None = None) -> Path:
    """`path`, or else `HOMEBASE_HOME`, or else the platform's folder for user data."""
    chosen = path or os.environ.get("HOMEBASE_HOME") or default_folder("home")
    return Path(chosen).expanduser().absolute()


def shipped(name: str) -> Path:
    """A file that comes with Homebase: inside the wheel, or at the top of a checkout."""
    package = Path(__file__).parents[1]
    return package / "shipped" / name if (package / "shipped").is_dir() else package.parent / name


def _stamp(path: Path) -> str:
    try:
        return stamp_of(path.stat())
    except OSError:
        return ""


class HomeFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.household_file = in_any_case(root / FILE_NAME)
        self.policies = root / "policies"
        self.calendar = root / "calendar"
        self.files = root / "files"
        self.outbox = root / "outbox"
        self.backups = root / "backups"
        self.locks = root / ".locks"
        self.journal = root / ".journal"
        self.database = root / "homebase.db"
        self._parsed: tuple[str, str, Household] | None = None  # with the file's stamp and text
        self._policies: tuple[dict[Path, str], dict[str, str]] | None = None  # likewise

    def make_private(self) -> None:
        """Shut other accounts out. A closed folder also closes whatever is put into it later."""
        parts = (self.household_file, self.database, self.policies, self.calendar, self.files, self.outbox)
        journals = self.root.glob(f"{self.database.name}-*")
        for path in (self.root.resolve(), *parts, *journals, self.backups, self.locks):
            with suppress(OSError):  # it is not there yet, or its disk has no permissions
                mode = path.lstat().st_mode
                # Where a link leads, or a folder like /tmp, is not the home's to close.
                if mode & 0o077 and not (stat.S_ISLNK(mode) or mode & stat.S_ISVTX):
                    path.chmod(stat.S_IMODE(mode) & ~0o077)

    def household_text(self) -> str:
        return decode(self._household_bytes(), FILE_NAME)

    def _household_bytes(self) -> bytes:
        if os.path.lexists(self.household_file) or (self.root.is_dir() and not os.access(self.root, os.X_OK)):
            return read_saved(self.household_file, LARGEST_HOUSEHOLD)
        advice = "Run `homebase init` to set up a home, or `homebase demo` to look around."
        for misnamed in self.root.glob("[hH]ousehold.y*"):  # .yml, or the .yaml.txt that Notepad leaves
            advice = f"Rename {misnamed.name} if that is it."
        raise BadInput(f"There is no {FILE_NAME} in {self.root}. {advice}")

    def household(self) -> Household:
        """The file as it is now, signed or not."""
        stamp, known = _stamp(self.household_file), self._parsed
        if known and stamp and known[0] == stamp:
            return known[2]
        text = self.household_text()
        household = known[2] if known and known[1] == text else parse_household(text)
        self._parsed = stamp, text, household
        return household

    def edit_household(self, edit: Callable[[str], str]) -> None:
        """Save `edit(text)` in the file's own encoding and line ends, unless it is not a valid household."""
        old = self._household_bytes()
        text = edit(decode(old, FILE_NAME))
        parse_household(text)
        new = encoded_like(text, old)
        if len(new) > LARGEST_HOUSEHOLD:
            raise too_large(f"With that, {FILE_NAME}", LARGEST_HOUSEHOLD)
        write_atomically(self.household_file, new)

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
        known = self._policies
        if known and all(stamp and stamp == _stamp(path) for path, stamp in known[0].items()):
            return dict(known[1])
        stamps = {self.policies: _stamp(self.policies)}
        stamps |= {path: _stamp(path) for path in self.policies.glob("*.[mM][dD]")}
        texts = self._read_policies()
        self._policies = stamps, texts
        return dict(texts)

    def save_policy(self, name: str, text: str) -> None:
        """Replace one of `policy_texts`, in the file's own encoding and line ends."""
        path = self.root / name
        write_atomically(path, encoded_like(text, read_saved(path, LARGEST_RULES_FILE)))

    def misnamed_policies(self) -> list[str]:
        """The documents in `policies/` that are not read, though someone may count on them."""
        return sorted(
            f"policies/{path.name}"
            for path in self.policies.glob("[!.~]*")
            if path.suffix.lower() in _DOCUMENTS and path.is_file()
        )

    def _read_policies(self) -> dict[str, str]:
        paths = [
            path
            for path in sorted(self.policies.glob("*.[mM][dD]"))
            if path.is_file() and not path.name.startswith(".")
        ]
        if len(paths) > MOST_RULES_FILES:
            raise BadInput(f"{self.policies} holds over {MOST_RULES_FILES} files. Keep only rules there.")
        return {f"policies/{path.name}": read_text(path, LARGEST_RULES_FILE) for path in paths}
