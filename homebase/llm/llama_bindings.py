"""The calls into llama.cpp that load a model, with its log turned into error messages."""

import ctypes
import os
import re
import sys
from pathlib import Path
from typing import Any, NoReturn

from homebase.common.errors import Remedy
from homebase.llm.model import INSTALL_EXTRA, ModelError

try:
    import llama_cpp
except (ImportError, OSError, RuntimeError) as error:
    raise ModelError(f"The `local` extra could not be loaded ({error}). {INSTALL_EXTRA}") from None

if tuple(map(int, re.findall(r"\d+", llama_cpp.__version__)[:3])) < (0, 3, 38):  # conda's escapes pip's check
    raise ModelError(f"llama-cpp-python {llama_cpp.__version__} is too old. {INSTALL_EXTRA}")

lib: Any = llama_cpp
Pointer = Any

_logged_errors: list[str] = []


def _on_log(level: int, text: bytes, _: object) -> None:
    if b"error" in text or b"failed" in text:
        _logged_errors.append(text.decode(errors="replace").strip())
        del _logged_errors[5:]


_listener = lib.llama_log_callback(_on_log)
lib.llama_log_set(_listener, None)
lib.llama_backend_init()


def load_model(path: Path) -> Pointer:
    _logged_errors.clear()
    return lib.llama_model_load_from_file(os.fsencode(path), lib.llama_model_default_params()) or _refuse(
        f"{path} could not be loaded", "It may be damaged: install it again.", "install again"
    )


def load_adapter(model: Pointer, path: Path) -> Pointer:
    _logged_errors.clear()
    return lib.llama_adapter_lora_init(model, os.fsencode(path)) or _refuse(
        f"The adapter {path} could not be loaded", "It may be damaged, or made for another base model."
    )


def new_context(model: Pointer, size: int, batch: int, adapter: Pointer | None) -> Pointer:
    settings = lib.llama_context_default_params()
    settings.n_ctx, settings.n_batch, settings.n_ubatch = size, batch, batch
    settings.n_threads = settings.n_threads_batch = threads()
    settings.flash_attn_type = lib.LLAMA_FLASH_ATTN_TYPE_DISABLED  # on a CPU it adds up in 16 bits
    _logged_errors.clear()
    context = lib.llama_init_from_model(model, settings) or _refuse(
        "The model could not be started", "Free some memory, or choose a smaller one."
    )
    if adapter:
        adapters = (lib.llama_adapter_lora_p_ctypes * 1)(adapter)
        lib.llama_set_adapters_lora(context, adapters, 1, (ctypes.c_float * 1)(1))
    return context


def stop_when_raised(context: Pointer, flag: "ctypes.Array[ctypes.c_char]") -> None:
    """Abort any computation once `flag` holds a one-character string.

    llama.cpp asks after each of a thousand operations. A Python callback would wait for the interpreter's
    lock every time, which takes seconds beside a busy thread, so C's strlen answers instead.
    """
    libc = ctypes.CDLL("msvcrt" if sys.platform == "win32" else None)
    lib.llama_set_abort_callback(context, ctypes.cast(libc.strlen, lib.ggml_abort_callback), flag)


def setting(name: str) -> int | None:
    text = os.environ.get(name, "").strip()
    if text and not (text.isdecimal() and 0 < int(text) < 2**20):
        raise ModelError(f"{name} is {text!r}. Set it to a whole number, or leave it out.")
    return int(text) if text else None


def threads() -> int:
    return min(setting("HOMEBASE_THREADS") or _physical_cores(), 256)


def _physical_cores() -> int:
    """Two threads on one core only slow each other down."""
    if sys.platform == "linux":
        allowed = os.sched_getaffinity(0)
        lists = (Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list") for cpu in allowed)
        try:
            return len({siblings.read_text() for siblings in lists})
        except OSError:
            return len(allowed)
    else:
        return max(1, (os.cpu_count() or 2) // 2)


def _refuse(what: str, advice: str, remedy: Remedy | None = None) -> NoReturn:
    reason = f" ({_logged_errors[0].rpartition(': ')[2][:200]})" if _logged_errors else ""
    raise ModelError(f"{what}{reason}. {advice}", remedy=remedy)
