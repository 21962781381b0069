"""Stopping a stage that this machine cannot hold, before anything is downloaded or trained."""

import os
import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path

import torch
from huggingface_hub import constants, try_to_load_from_cache

from homebase.common.errors import HomebaseError
from homebase.training import estimates
from homebase.training.estimates import gigabytes
from homebase.training.hardware import Hardware
from homebase.training.loading import size_of_base
from homebase.training.run import Run, StageName

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
_FIRM = ("weights", "gradients", "optimiser")  # the rest depends on how long the examples really are


def require_room(run: Run, stage: StageName, hardware: Hardware) -> None:
    recipe = run.recipe
    size = recipe.size or size_of_base(recipe)
    devices, here = (int(os.environ.get(name, "1")) for name in ("WORLD_SIZE", "LOCAL_WORLD_SIZE"))
    sharded = hardware.is_sharded
    half = hardware.precision == "bfloat16"
    parts = estimates.on_each_device(recipe, size, half_precision=half, devices=devices if sharded else 1)
    held = sum(parts[name] for name in _FIRM)
    if hardware.kind == "CPU":
        needs = [("memory", held * here, host_memory())]
    else:
        # Unsharded, each process loads the whole model.
        host = estimates.on_the_host(recipe, size, devices=here if sharded else 1) * (1 if sharded else here)
        device = torch.cuda.get_device_properties(0).total_memory
        needs = [("host memory", host, host_memory()), ("memory on each GPU", held, device)]

    saved = sum(file.stat().st_size for file in (run.folder / stage).rglob("*") if file.is_file())
    writes = {run.folder: estimates.disk_for_a_stage(recipe, size, sharded=sharded) - saved}
    if not _is_fetched(recipe.base):
        writes[Path(constants.HF_HUB_CACHE)] = size.download
    on_each_disk, places = Counter[int](), dict[int, Path]()
    for folder, written in writes.items():
        place = next(one for one in (folder.absolute(), *folder.absolute().parents) if one.exists())
        on_each_disk[place.stat().st_dev] += round(written)
        places.setdefault(place.stat().st_dev, place)
    needs += [
        (f"free disk at {place}", on_each_disk[disk], shutil.disk_usage(place).free)
        for disk, place in places.items()
    ]

    if short := [
        f"about {gigabytes(needed)} of {what}, and there is {gigabytes(there)}"
        for what, needed, there in needs
        if needed > there
    ]:
        raise HomebaseError(
            f"The {stage} stage of {recipe.name} cannot fit here. It needs {'; and '.join(short)}. "
            "Make room, or train a LoRA or a smaller base."
        )


def host_memory() -> float:
    """All of this machine's, or its container's share. Infinite where the system does not say."""
    limits = [float("inf")]
    with suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    with suppress(ValueError, OSError):
        limits.append(int(_CONTAINER_LIMIT.read_text()))
    return min(limits)


def _is_fetched(base: str) -> bool:
    if Path(base).exists():
        return True
    with suppress(ValueError):  # not a name at all, which loading it will explain
        config = try_to_load_from_cache(base, "config.json")
        return isinstance(config, str) and any(Path(config).parent.glob("*.safetensors"))
    return False
