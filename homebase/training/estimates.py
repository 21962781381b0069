"""A rough estimate of the memory and disk that a recipe needs, from the base's shape alone."""

from homebase.training.recipe import Recipe, Size

_EXAMPLES_IN_A_SET = 4
_ADAPTED_IN_A_LAYER = 7  # when the targets are a pattern, assume every projection
_ACTIVATIONS = 17  # values kept for each token, layer and unit of width, with fused attention
_PROCESS = 2e9  # torch and the GPU's runtime, before any model


def on_each_device(recipe: Recipe, size: Size, *, half_precision: bool, devices: int = 1) -> dict[str, float]:
    """Bytes on each device during SFT. FSDP shards all but the activations."""
    number, lora = 2 if half_precision else 4, recipe.lora
    rounded = 2 if lora and lora.int8 and not half_precision else 0  # a copy for each direction
    trained = _trained(recipe, size)
    tokens = recipe.sft.batch * _EXAMPLES_IN_A_SET * recipe.max_tokens
    kept = size.layers + _ACTIVATIONS if recipe.recompute else size.layers * _ACTIVATIONS
    return {
        # Trained weights are float32, and a pass in half precision makes a copy of them.
        "weights": (size.parameters * (number + rounded) * bool(lora or half_precision) + trained * 4)
        / devices,
        "gradients": trained * 4 / devices,
        "optimiser": trained * 8 / devices,
        "activations": tokens * size.width * kept * number,
        "logits": tokens * size.vocabulary * 8,
    }


def on_the_host(recipe: Recipe, size: Size, *, devices: int = 1) -> float:
    """Bytes of main memory beside GPUs. Under FSDP only the first process holds a copy of the weights."""
    trained = _trained(recipe, size)
    frozen = size.parameters * 2 if recipe.lora else 0
    # Resuming reads the optimiser's state whole. FSDP gathers that, and the weights too, for each save.
    return frozen + trained * (12 if devices > 1 else 8) + _PROCESS * devices


def disk_for_a_stage(recipe: Recipe, size: Size, *, sharded: bool) -> float:
    """Bytes at the peak, when a new save is whole and the oldest has yet to go."""
    # A save holds the weights and the optimiser's two moments. FSDP writes the weights twice.
    return (recipe.saves_kept + 1) * _trained(recipe, size) * (16 if sharded else 12)


def on_disk(recipe: Recipe, size: Size, *, sharded: bool) -> dict[str, float]:
    """Bytes for the whole recipe, at its fullest: during its last stage, or once it is exported."""
    weights, stages = _trained(recipe, size) * 4, 2 if recipe.grpo else 1
    saves = disk_for_a_stage(recipe, size, sharded=sharded)
    training = {"base": size.download, "finished stages": weights * (stages - 1), "saves": saves}
    exported = {"base": size.download, "finished stages": weights * stages, "export": size.parameters * 2}
    return max(training, exported, key=lambda parts: sum(parts.values()))


def gigabytes(size: float) -> str:
    return f"{size / 1e9:.1f} GB"


def _trained(recipe: Recipe, size: Size) -> float:
    """How many weights are trained."""
    if (lora := recipe.lora) is None:
        return size.parameters
    adapted = _ADAPTED_IN_A_LAYER if isinstance(lora.targets, str) else len(lora.targets)
    return size.layers * adapted * 2 * size.width * lora.rank
