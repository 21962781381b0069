"""The `homebase-train` command. Everything that can be checked is checked before torch is imported."""

import json
import os
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from homebase.common.disk.writing import write_atomically
from homebase.common.errors import BadInput, HomebaseError, explain
from homebase.common.text import clean, counted, listed
from homebase.household.folder import HomeFolder, chosen_home
from homebase.training import estimates
from homebase.training.examples import read_examples
from homebase.training.recipe import Reader, find_recipe, read_recipe
from homebase.training.run import Run, StageName

if TYPE_CHECKING:
    from homebase.training.hardware import Hardware

app = typer.Typer(
    help="Train a checkpoint for Homebase: data, then sft, then grpo, then export.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

RecipeName = Annotated[str, typer.Argument(metavar="RECIPE", help="A recipe file, or a name such as tuned.")]
Out = Annotated[Path | None, typer.Option(metavar="FOLDER", help="The run's folder; by default runs/NAME.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Check the recipe and estimate its memory and disk.")]
Devices = Annotated[int, typer.Option(min=1, help="In a dry run, how many devices share the model.")]
Public = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Public request sets, for a reader.")]
_LAUNCHED = int(os.environ.get("WORLD_SIZE", "1"))  # the processes that accelerate started


@app.command()
def data(
    recipe: RecipeName,
    out: Out = None,
    corrections: Annotated[
        Path | None, typer.Option(metavar="HOME", help="Add the scenarios that this home marked in Audit.")
    ] = None,
    public: Public = None,
) -> None:
    """Generate the run's training and development examples."""
    from homebase.training.data.build import build

    run = _open(recipe, out)
    if run.recipe.reader:
        if corrections:
            raise BadInput("Corrections are about judgment. A reader takes `reader.files` in its recipe.")
        return _draw_requests(run, run.recipe.reader, public)
    for name, counts in build(run, HomeFolder(chosen_home(corrections)) if corrections else None).items():
        _say(f"{run.data_file(name)}: {listed(f'{n:,} {task}' for task, n in counts.items()) or 'nothing'}")
    return None


@app.command()
def sft(
    recipe: RecipeName,
    out: Out = None,
    dry_run: DryRun = False,
    devices: Devices = _LAUNCHED,
    public: Public = None,
) -> None:
    """Supervised tuning. Run it again to resume."""
    run = _open(recipe, out)
    if dry_run:
        _dry_run(run, devices)
    elif run.recipe.reader:
        _train_reader(run, run.recipe.reader, public)
    elif _is_ready(run, "sft"):
        hardware = _hardware(run, "sft")
        from homebase.training.sft import train_sft

        train_sft(run, hardware)
        _report(run, "sft")


@app.command()
def grpo(recipe: RecipeName, out: Out = None, dry_run: DryRun = False, devices: Devices = _LAUNCHED) -> None:
    """Reward the decision itself, starting from the supervised model. Run it again to resume."""
    run = _open(recipe, out)
    if run.recipe.grpo is None:
        raise BadInput(f"The recipe {run.recipe.name} has no `grpo` section.")
    if dry_run:
        return _dry_run(run, devices)
    run.summary("sft")  # from the base, nearly every answer is equally wrong and there is nothing to learn
    if _is_ready(run, "grpo"):
        hardware = _hardware(run, "grpo")
        from homebase.training.grpo import train_grpo

        train_grpo(run, run.recipe.grpo, hardware)
        _report(run, "grpo")
    return None


@app.command()
def export(
    recipe: RecipeName,
    out: Out = None,
    stage: Annotated[Literal["sft", "grpo"] | None, typer.Option(help="By default the last one run.")] = None,
    to: Annotated[Path | None, typer.Option(metavar="FOLDER", help="By default beside the stage.")] = None,
) -> None:
    """Write a checkpoint and its card, and check that it decides as the torch model does."""
    run = _open(recipe, out)
    stage = stage or ("grpo" if run.finished("grpo") else "sft")
    run.summary(stage)
    _require_extra()
    if run.recipe.reader:
        return _export_reader(run, run.recipe.reader, to or run.folder / run.recipe.name)
    from homebase.evaluation.saved_readings import SavedReadings
    from homebase.llm.choose import has_runtime
    from homebase.training import export
    from homebase.training.card import card

    folder = to or run.folder / f"{run.recipe.name}-{stage}"
    weights = export.export(run, stage, folder)
    check = export.check(run, stage, folder) if has_runtime() else None
    taken = SavedReadings(HomeFolder(chosen_home())).newest_first()
    readings = [one for one in taken if check and one.model_hash == check.fingerprint]
    write_atomically(weights.with_suffix(".md"), card(run, stage, check, readings))
    _say(f"Wrote {folder}. It {check or 'was not compared with torch, which takes the `local` extra'}.")
    if check and not check.passed:
        raise HomebaseError(f"That is under {export.LEAST_AGREEMENT:.0%}. Try a base with more precision.")
    _say(f"Try it with `homebase eval familiar --model {folder}`.")
    return None


def _draw_requests(run: Run, reader: Reader, public: Path | None) -> None:
    from homebase.training.reader.requests import draw

    drawn = listed(f"{count:,} {source}" for source, count in draw(run, reader, public).items())
    _say(f"{run.data_file('sft')}: {drawn}.")
    if reader.public and not public:
        _say("No public sets were given, so it will read people's own words less well. See docs/training.md.")


def _train_reader(run: Run, reader: Reader, public: Path | None) -> None:
    _require_extra()
    if _LAUNCHED > 1:
        raise BadInput("A reader is small, and trains on one device. Run this without accelerate.")
    if not run.data_file("sft").exists():
        _draw_requests(run, reader, public)
    elif public and not set(reader.public) <= set(json.loads(run.sources.read_bytes())):
        raise BadInput(f"{run.folder} was started without those public sets. Remove it, or change --out.")
    run.begin("sft")
    if run.finished("sft"):
        return _say(f"{run.folder / 'sft'} is already finished. Remove it to train again.")
    from homebase.training.hardware import detect
    from homebase.training.reader.train import train

    hardware = replace(detect(), attention="eager")
    _say(f"Device: {hardware}.")
    train(run, hardware)
    return _say(f"Trained. Next: `homebase-train export {run.recipe.name}`.")


def _export_reader(run: Run, reader: Reader, folder: Path) -> None:
    from homebase.training.reader.export import export

    _say(f"Wrote {folder}. {export(run, reader, folder)}")
    _say(
        f"Try it with `HOMEBASE_READER={folder} homebase eval requests`, and keep it as `reader` in the home."
    )


def _open(recipe: str, out: Path | None) -> Run:
    read = read_recipe(find_recipe(recipe))
    return Run(read, out or Path("runs") / read.name)


def _is_ready(run: Run, stage: StageName) -> bool:
    if not run.examples(stage):
        raise BadInput(f"{run.data_file(stage)} is empty. Ask for more sets in the recipe.")
    run.examples("development")
    run.begin(stage)
    if run.finished(stage):
        _say(f"{run.folder / stage} is already finished. Remove it to train again.")
    return not run.finished(stage)


def _require_extra() -> None:
    if not all(map(find_spec, ("torch", "transformers", "peft", "trl", "onnx"))):
        raise HomebaseError("Training needs the `train` extra. See docs/training.md for how to install it.")


def _hardware(run: Run, stage: StageName) -> "Hardware":
    """The device, once it is known that the stage fits."""
    _require_extra()
    from homebase.training.capacity import require_room
    from homebase.training.hardware import detect

    hardware = detect(run.recipe.lora)
    _say(f"Device: {hardware}.")
    require_room(run, stage, hardware)
    return hardware


def _dry_run(run: Run, devices: int) -> None:
    recipe = run.recipe
    if recipe.reader:
        from homebase.training.data.request_corpus import read_requests

        for path in recipe.reader.files:
            read_requests(path)
    else:
        for path in (*recipe.data.files, *filter(Path.exists, [run.data_file("sft")])):
            read_examples(path)
    how = f"LoRA of rank {recipe.lora.rank}" if recipe.lora else "every weight"
    _say(f"{recipe.name} is a sound recipe: {recipe.base}, {how}.")
    if find_spec("torch"):
        from homebase.training.hardware import detect

        _say(f"Device: {detect(recipe.lora)}.")
    if recipe.reader:  # it is small enough for any machine
        return None
    if recipe.size is None:
        return _say("Add the base's `size` to the recipe for an estimate of memory and disk.")
    for half, device in ((True, "a GPU"), (False, "a CPU")):
        parts = estimates.on_each_device(
            recipe, recipe.size, half_precision=half, devices=devices if half else 1
        )
        _say(f"Memory on {device}: {_summed(parts)}.")
    host = estimates.on_the_host(recipe, recipe.size, devices=devices)
    _say(f"Host memory beside {counted(devices, 'GPU')}: about {estimates.gigabytes(host)}.")
    disk = estimates.on_disk(recipe, recipe.size, sharded=devices > 1)
    return _say(f"Disk for every stage: {_summed(disk)}.")


def _summed(parts: dict[str, float]) -> str:
    detail = ", ".join(f"{name} {size / 1e9:.1f}" for name, size in parts.items())
    return f"about {estimates.gigabytes(sum(parts.values()))} ({detail})"


def _report(run: Run, stage: StageName) -> None:
    if _is_first_process():
        from homebase.training.card import trained

        _say(trained(run, stage))


def _is_first_process() -> bool:
    """When accelerate starts several, only the first prints."""
    return os.environ.get("RANK", "0") == "0"


def _say(text: str) -> None:
    if _is_first_process():
        print(clean(text), flush=True)


def main() -> None:
    try:
        app(prog_name="homebase-train")
    except (HomebaseError, OSError) as error:
        print(clean(explain(error)), file=sys.stderr)
        sys.exit(getattr(error, "exit_status", 1))
