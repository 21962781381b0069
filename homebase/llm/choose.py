"""From what a person types after `--model` to a model. Importing this loads no runtime."""

import importlib.util
import shlex
from pathlib import Path
from urllib.parse import urlsplit

from homebase.common.errors import BadInput
from homebase.llm.checkpoint import FILE_NAME, Checkpoint, Weights, require_gguf
from homebase.llm.known_models import (
    TUNED,
    converted_path,
    find_listed,
    hub_address,
    installed_path,
    models_folder,
    tuned_folder,
)
from homebase.llm.model import INSTALL_EXTRA, Model, ModelError


def open_model(choice: str) -> Model:
    """Load `tuned`, an installed name, a GGUF (or `BASE+ADAPTER.gguf`), a checkpoint folder or a URL."""
    check_choice(choice)
    if is_url(choice):
        from homebase.llm.endpoint import Endpoint

        return Endpoint(choice)
    from homebase.llm.local import LocalModel

    return LocalModel(find_weights(choice))


def check_choice(choice: str) -> None:
    """Raise what `open_model` would, as far as can be told with no loading and no network."""
    if is_url(choice):
        _check_url(choice)
        return
    for path in find_weights(choice).files:
        require_gguf(path)
    require_runtime()


def is_url(choice: str) -> bool:
    return "://" in choice


def has_runtime() -> bool:
    return importlib.util.find_spec("llama_cpp") is not None


def require_runtime() -> None:
    if not has_runtime():
        raise ModelError(f"A model on this machine needs the `local` extra. {INSTALL_EXTRA}")


def anchored(choice: str) -> str:
    """The same choice with its paths made absolute, so that it can be stored and used from anywhere."""
    if is_url(choice) or choice == TUNED:
        return choice
    if parts := _with_adapter(choice):
        return f"{anchored(parts[0])}+{as_path(parts[1])}"
    if listed := find_listed(choice):
        return listed.name
    return str(as_path(choice)) if not _installed(choice) and exists(as_path(choice)) else choice


def find_weights(choice: str) -> Weights:
    if choice == TUNED:
        return _checkpoint(TUNED, shipped_checkpoint(), TUNED)
    if parts := _with_adapter(choice):
        base, adapter = find_weights(parts[0]), as_path(parts[1])
        if not exists(adapter):
            raise BadInput(f"There is no adapter at {adapter}. Check the path.")
        return Weights(f"{base.name}+{adapter.stem}", base.model, adapter, adapter, base.tuned)
    path = _locate(choice)
    if path.is_file():
        return Weights(path.stem, path)
    if (path / FILE_NAME).is_file():
        return _checkpoint(path.name, path, choice)
    raise BadInput(f"{path} has no {FILE_NAME}. If it holds safetensors, run {_install(choice)}.")


def shipped_checkpoint() -> Path:
    if not (tuned_folder() / FILE_NAME).is_file():
        raise ModelError("This copy of Homebase has no tuned checkpoint. See `homebase model list`.")
    return tuned_folder()


def base_of(checkpoint: Checkpoint, folder: Path) -> str:
    """The checkpoint's base as something to install or load. A relative path starts at its folder."""
    base = checkpoint.base or ""
    path = folder / Path(base).expanduser()
    return str(path.absolute()) if not find_listed(base) and exists(path) else base


def _checkpoint(name: str, folder: Path, choice: str) -> Weights:
    checkpoint = Checkpoint.read(folder)
    judge, planner = (folder / file if file else None for file in (checkpoint.judge, checkpoint.planner))
    if checkpoint.model:
        return Weights(
            name, folder / checkpoint.model, judge, planner, tuned=True, leaning=checkpoint.leaning
        )
    base = base_of(checkpoint, folder)
    path = Path(base)
    if not path.is_absolute():
        path = installed_path(base)
    elif not path.is_file():
        path = converted_path(path)
    if not path.is_file():
        raise ModelError(f"{name} needs its base model, {checkpoint.base}. Run {_install(choice)}.")
    return Weights(
        name, path, judge, planner or judge, tuned=True, plans=checkpoint.plans, leaning=checkpoint.leaning
    )


def _installed(choice: str) -> Path | None:
    """The installed model of that name, if any. It comes before a path that happens to be spelt alike."""
    if choice.endswith(".gguf") and exists(as_path(choice)):
        return None
    if "/" not in choice and exists(models_folder() / choice / FILE_NAME):
        return models_folder() / choice
    return installed_path(choice) if exists(installed_path(choice)) else None


def _locate(choice: str) -> Path:
    listed = find_listed(choice)
    if path := _installed(choice):
        return path
    if not listed and choice.strip() and exists(as_path(choice)):
        return as_path(choice)
    if listed or hub_address(choice):
        raise ModelError(f"{choice} is not installed. Run {_install(choice)}.")
    raise BadInput(f"There is no model or file called {choice!r}. See `homebase model list`.")


def _with_adapter(choice: str) -> tuple[str, str] | None:
    if not choice.endswith(".gguf") or "+" not in choice or exists(as_path(choice)):
        return None
    # A folder's name may hold a plus too, so prefer the split that leaves a real adapter
    splits = [(choice[:at], choice[at + 1 :]) for at, mark in enumerate(choice) if mark == "+"]
    return next((split for split in splits if exists(as_path(split[1]))), splits[-1])


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound:
        raise BadInput("A model's address looks like http://localhost:11434 or https://HOST/v1#MODEL.")
    if "@" in parts.netloc or parts.query:  # the choice is stored, logged and shown
        raise BadInput("Leave passwords and `?…` out of a model's address. A key goes in HOMEBASE_MODEL_KEY.")


def _install(choice: str) -> str:
    return f"`homebase model install {shlex.quote(choice)}`"


def as_path(text: str) -> Path:
    try:
        return Path(text).expanduser().absolute()
    except RuntimeError:  # ~nobody
        return Path(text).absolute()


def exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:
        return False
