"""A rough estimate of the memory that a recipe needs, from the base's shape alone."""

from homebase.training.recipe import Recipe, Size

_EXAMPLES_IN_A_SET = 4
_ADAPTED_IN_A_LAYER = 7  # when the targets are a pattern, assume every projection
_ACTIVATIONS = 17  # values kept for each token, layer and unit of width, with fused attention


def estimate(recipe: Recipe, size: Size, *, half_precision: bool, devices: int = 1) -> dict[str, float]:
    """Bytes on each device during SFT. FSDP shards all but the activations."""
    number, lora = 2 if half_precision else 4, recipe.lora
    trained = size.parameters
    if lora:
        adapted = _ADAPTED_IN_A_LAYER if isinstance(lora.targets, str) else len(lora.targets)
        trained = size.layers * adapted * 2 * size.width * lora.rank
    tokens = recipe.sft.batch * _EXAMPLES_IN_A_SET * recipe.max_tokens
    kept = size.layers + _ACTIVATIONS if recipe.recompute else size.layers * _ACTIVATIONS
    return {
        # Trained weights are float32, and a pass in half precision makes a copy of them.
        "weights": (size.parameters * number * bool(lora or half_precision) + trained * 4) / devices,
        "gradients": trained * 4 / devices,
        "optimiser": trained * 8 / devices,
        "activations": tokens * size.width * kept * number,
        "logits": tokens * size.vocabulary * 8,
    }
