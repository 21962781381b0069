"""Putting a model in the user's models folder. It appears there whole, or not at all."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from homebase.common.disk.file_identity import file_digest
from homebase.common.errors import BadInput
from homebase.llm.checkpoint import FILE_NAME, Checkpoint, require_gguf
from homebase.llm.choose import as_path, base_of, exists, is_url, shipped_checkpoint
from homebase.llm.download import OnProgress, convert, download_and_convert, download_gguf, require_room
from homebase.llm.known_models import (
    TUNED,
    converted_path,
    find_listed,
    hub_address,
    installed_path,
    listed_models,
    models_folder,
)
from homebase.llm.model import ModelError


def install(source: str, *, again: bool = False, progress: OnProgress = lambda *_: None) -> str:
    """Returns the name that chooses it. `again` replaces what is already installed."""
    if source == TUNED:
        install_base(Checkpoint.read(shipped_checkpoint()), shipped_checkpoint(), again, progress)
        return TUNED
    if is_url(source):
        raise BadInput("A server needs no installing: run `homebase model use URL`.")
    if re.search(r"-\d{5}-of-\d{5}\.gguf$", source):
        raise BadInput("That is one part of a split GGUF. Put the parts in a folder, and `use` the first.")
    if source.strip() and not find_listed(source) and exists(as_path(source)):
        return _from_disk(as_path(source).resolve(), again, progress)
    return _from_hub(source, again, progress)


def _from_hub(source: str, again: bool, progress: OnProgress) -> str:
    listed = find_listed(source)
    address = (listed.repo, listed.file) if listed else hub_address(source)
    if address is None:
        raise BadInput(f"There is no model or file called {source!r}. See `homebase model list`.")
    (repo, file), out = address, installed_path(source)
    pin, precision = (listed.sha256, listed.precision) if listed else (None, "Q8_0")
    if again or not out.is_file():
        with _work_folder(out.stem) as work:
            if out.is_file() and not again:  # another process has just done it
                pass
            elif file:
                download_gguf(repo, file, pin, out, work, progress)
            else:
                download_and_convert(repo, pin, precision, out, work, progress)
    return out.stem


def _from_disk(path: Path, again: bool, progress: OnProgress) -> str:
    if path.is_file():
        require_gguf(path)
    elif not any((path / name).is_file() for name in (FILE_NAME, "config.json")):
        raise BadInput(f"{path} holds no model: it has no config.json or {FILE_NAME}. Name a GGUF itself.")
    name = _name_for(path)
    file, folder = models_folder() / f"{name}.gguf", models_folder() / name
    if path in (file.resolve(), folder.resolve()):
        return name
    if (file.exists() or folder.exists()) and not again:
        raise BadInput(f"A model called {name} is already installed.", remedy="install again")
    with _work_folder(name) as work:
        if (path / FILE_NAME).is_file():
            _copy_checkpoint(path, work / "new", progress)
            if folder.exists():
                folder.replace(work / "old")
            (work / "new").replace(folder)
            file.unlink(missing_ok=True)
        elif path.is_file():
            require_room(work, path.stat().st_size)
            shutil.copyfile(path, work / "new").replace(file)
        else:
            require_room(work, sum(part.stat().st_size for part in path.glob("*.safetensors")) * 0.55)
            listed = find_listed(name)
            convert(path, file, listed.precision if listed else "Q8_0", progress)
    return name


def _name_for(path: Path) -> str:
    """The name to install under. Only the listed weights get a listed name, since checkpoints build on it."""
    weights = path if path.is_file() else path / "model.safetensors"
    if weights.is_file() and not (path / FILE_NAME).is_file():
        digest = file_digest(weights)
        if same := next((one for one in listed_models().values() if one.sha256 == digest), None):
            return same.name
    name = re.sub(r"[^\w.-]+", "-", path.name.removesuffix(".gguf")).strip(".-") or "model"
    ours = path.parent == models_folder().resolve()
    return f"my-{name}" if not ours and (find_listed(name) or name.lower() in (TUNED, "none")) else name


def _copy_checkpoint(folder: Path, copy: Path, progress: OnProgress) -> None:
    checkpoint = Checkpoint.read(folder)
    base = install_base(checkpoint, folder, False, progress)
    require_room(copy.parent, sum((folder / name).stat().st_size for name in checkpoint.files))
    copy.mkdir(exist_ok=True)
    for name in checkpoint.files:
        require_gguf(folder / name)
        shutil.copyfile(folder / name, copy / name)
    checkpoint.model_copy(update={"base": base}).write(copy)


def install_base(
    checkpoint: Checkpoint, folder: Path, again: bool = False, progress: OnProgress = lambda *_: None
) -> str | None:
    if checkpoint.model:
        return checkpoint.base
    base = base_of(checkpoint, folder)
    if not Path(base).is_absolute():
        return base if installed_path(base).is_file() and not again else _from_hub(base, again, progress)
    if not Path(base).exists():
        raise ModelError(f"The checkpoint's base, {base}, is not there. Correct {folder / FILE_NAME}.")
    if Path(base).is_file():
        return base
    out = converted_path(Path(base))
    if not out.is_file():
        convert(Path(base), out, "Q8_0", progress)
    return out.stem


@contextmanager
def _work_folder(name: str) -> Iterator[Path]:
    """A folder for one process at a time. A failure leaves what is in it, to carry on from."""
    work = models_folder() / ".downloads" / name
    work.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(work.with_name(f"{name}.lock")):
        work.mkdir(exist_ok=True)
        try:
            yield work
        except BaseException:
            with suppress(OSError):
                work.rmdir()
            raise
        shutil.rmtree(work)
