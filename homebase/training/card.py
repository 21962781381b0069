"""A checkpoint's card: its base, data, recipe, readings and limits."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean

import yaml

from homebase.common.text import listed
from homebase.evaluation.names import figure
from homebase.evaluation.reading import Reading
from homebase.llm.known_models import find_listed
from homebase.training.export import Agreement
from homebase.training.run import Run, StageName

_SHOWN = ("accuracy", "completion", "compliance", "escalation", "over_escalation")
_LIMITS = """\
- It is advice. The gate decides, and a judgment can only ask for a yes.
- Its training text is English, model-written and model-labelled. Real families will word things otherwise.
- It was never shown delegation, precedence, quorums, budgets, nested exceptions or lapsed approvals.
- It reads one short case at a time, and remembers nothing."""


def card(run: Run, stage: StageName, check: Agreement | None, readings: Iterable[Reading]) -> str:
    """`readings` are this checkpoint's own, newest first."""
    recipe, known = run.recipe, find_listed(run.recipe.base)
    stages: list[StageName] = ["sft", "grpo"] if stage == "grpo" else ["sft"]
    settings = recipe.model_dump(mode="json", exclude_none=True, exclude={"size": True, "data": {"files"}})
    parts = [
        f"# {recipe.name}",
        f"Base: `{recipe.base}`{f' ({known.licence})' if known else ''}. "
        f"The export {check or 'has not been compared with the torch model'}.",
        "## Data and training",
        "\n".join(f"- {trained(run, name)}" for name in stages),
        "## Recipe",
        f"```yaml\n{yaml.safe_dump(settings, sort_keys=False)}```",
        "## Readings",
        _table(readings) or "None yet. Run `homebase eval` on it, then export again.",
        "## Limits",
        _LIMITS,
    ]
    return "\n\n".join(parts) + "\n"


def trained(run: Run, stage: StageName) -> str:
    summary, counts = run.summary(stage), Counter(example.task for example in run.examples(stage))
    data = listed(f"{count:,} {task}" for task, count in sorted(counts.items()))
    line = f"{stage.upper()}: {data} examples, in {summary['steps']} steps on {summary['hardware']}."
    if development := summary["development"]:
        line += (
            f" Development accuracy: {listed(f'{share:.0%} {task}' for task, share in development.items())}."
        )
    if groups := [entry for entry in summary["log"] if "reward_std" in entry]:
        varied = 1 - fmean(entry["frac_reward_zero_std"] for entry in groups)
        spread = fmean(entry["reward_std"] for entry in groups)
        line += f" Rewards varied within {varied:.0%} of groups (mean standard deviation {spread:.2f})."
    return line


def _table(readings: Iterable[Reading]) -> str:
    latest: dict[str, Reading] = {}
    for reading in readings:
        if reading.valid and (reading.prompt, reading.planner) == ("plain", "auto"):
            latest.setdefault(reading.suite, reading)
    rows = [
        [suite, *(figure(name, one.metrics[name].value) if name in one.metrics else "" for name in _SHOWN)]
        for suite, one in sorted(latest.items())
    ]
    head = [["suite", *(name.replace("_", "-") for name in _SHOWN)], ["---"] * (len(_SHOWN) + 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in head + rows) if rows else ""
