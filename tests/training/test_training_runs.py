"""Real training: the smoke recipe on SmolLM2, and the rest on tiny models with real tokenizers."""

import json
import os
import shutil
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

torch = pytest.importorskip("torch", reason="training needs the `train` extra")
transformers = pytest.importorskip("transformers", reason="training needs the `train` extra")

from safetensors.torch import load_file  # noqa: E402

from homebase import Home  # noqa: E402
from homebase.agent.judge import Case  # noqa: E402
from homebase.common.errors import BadInput, HomebaseError  # noqa: E402
from homebase.household.folder import shipped  # noqa: E402
from homebase.llm.checkpoint import Checkpoint  # noqa: E402
from homebase.training import capacity, estimates  # noqa: E402
from homebase.training.cli import app  # noqa: E402
from homebase.training.data.authority import example_of  # noqa: E402
from homebase.training.encoding import IGNORED, ExampleEncoder  # noqa: E402
from homebase.training.examples import Example  # noqa: E402
from homebase.training.grpo import _text_trainer  # noqa: E402
from homebase.training.hardware import Hardware, detect  # noqa: E402
from homebase.training.loading import load_encoder, load_model, size_of_base  # noqa: E402
from homebase.training.recipe import read_recipe  # noqa: E402
from homebase.training.rewards import earned  # noqa: E402
from homebase.training.run import Run  # noqa: E402
from homebase.training.stage import arguments  # noqa: E402

RECIPE = """\
name: tiny
base: {base}
data: {{{data}, development: 2}}
{lora}
sft: {{learning_rate: 1e-2, save_every: 2}}
grpo: {{sets: 2, learning_rate: 1e-3, group: 4, sampling: {sampling}}}
"""
LORA = r"lora: {targets: '.*\.(q|k|v)(_proj)?'}"


def train(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).output


def summary(run, stage):
    return json.loads((run / stage / "summary.json").read_text())


def adapter(run, stage):
    return load_file(run / stage / "final/adapter_model.safetensors")


def tiny(folder, repo, family, **shape):
    try:
        config = transformers.AutoConfig.from_pretrained(repo, **shape)
        transformers.AutoTokenizer.from_pretrained(repo).save_pretrained(folder)
    except OSError as error:
        (pytest.fail if os.environ.get("HOMEBASE_TESTS_NEED_MODELS") else pytest.skip)(f"No {repo}: {error}")
    torch.manual_seed(0)
    family.from_config(config, dtype=torch.float32).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def llama(tmp_path_factory):
    heads = {"num_attention_heads": 2, "num_key_value_heads": 1, "head_dim": 32}
    shape = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 2} | heads
    repo = "HuggingFaceTB/SmolLM2-135M-Instruct"
    return tiny(tmp_path_factory.mktemp("llama"), repo, transformers.AutoModelForCausalLM, **shape)


@pytest.fixture
def recipe(tmp_path, llama):
    def write(base=llama, data="authority: 4", lora=LORA, sampling="labels"):
        (tmp_path / "tiny.yaml").write_text(RECIPE.format(base=base, data=data, lora=lora, sampling=sampling))
        return tmp_path / "tiny.yaml"

    return write


def run_through(recipe, run, *stages):
    return [train(stage, recipe, "--out", run) for stage in ("data", *stages)][-1]


def test_the_smoke_recipe_makes_a_checkpoint_that_the_assistant_loads(
    tmp_path, small_model, monkeypatch, home
):
    monkeypatch.setenv("HOMEBASE_MODELS", str(small_model.parent))
    run = tmp_path / "run"
    assert "agrees with the torch model" in run_through("smoke", run, "sft", "grpo", "export")
    assert any(entry.get("reward_std", 0) > 0 for entry in summary(run, "grpo")["log"])
    before, after = adapter(run, "sft"), adapter(run, "grpo")
    moved = [(after[name] - before[name]).norm() / before[name].norm() for name in before]
    assert 0 < max(moved) < 0.2  # GRPO began where SFT ended
    assert "Rewards varied" in (run / "smoke-grpo/judge.md").read_text()
    [step] = Home(home.folder.root, model=str(run / "smoke-grpo")).ask("add milk to the list", "Dana").steps
    assert step.judgment in ("ACT", "ASK", "REFUSE")


def test_an_encoder_decoder_goes_through_every_stage(tmp_path, recipe, small_t5, monkeypatch):
    path = recipe(base="google/flan-t5-small", data="authority: 2, epistemic: 1")
    monkeypatch.setenv("HOMEBASE_MODELS", str(small_t5.parent))
    path.write_text(path.read_text().replace("1e-2", "1e-3"))
    assert "agrees with the torch model" in run_through(path, tmp_path / "run", "sft", "grpo", "export")


def test_eight_bit_products_give_nearly_the_same_gradients(recipe):
    read = read_recipe(recipe())
    batch = load_encoder(read).batch(
        [example_of(Case("Ask first.", "Sam asks.", "Order tea."), "ASK", "", "")]
    )
    gradients = []
    for precision in ("float32", "int8"):
        torch.manual_seed(0)
        model = load_model(read, Hardware("CPU", "", precision, "sdpa"))
        model(**batch).loss.backward()
        gradients.append(torch.cat([one.grad.flatten() for one in model.parameters() if one.requires_grad]))
    assert not torch.equal(*gradients)
    assert torch.cosine_similarity(*gradients, dim=0) > 0.99


def test_a_stopped_run_resumes_to_the_same_weights(tmp_path, recipe):
    run, path = tmp_path / "run", recipe()
    run_through(path, run, "sft")
    whole = {name: weights.clone() for name, weights in adapter(run, "sft").items()}
    assert "already finished" in train("sft", path, "--out", run)
    (run / "sft/summary.json").unlink()
    (run / "sft/checkpoint-4/trainer_state.json").unlink()  # it was stopped while it saved
    shutil.rmtree(run / "sft/final")
    train("sft", path, "--out", run)
    assert summary(run, "sft")["resumed_from"] == "checkpoint-2"
    torch.testing.assert_close(adapter(run, "sft"), whole)
    path.write_text(path.read_text().replace("1e-2", "2e-2"))
    with pytest.raises(BadInput, match="another recipe"):
        train("sft", path, "--out", run)


def test_a_full_tune_plans_with_trl_and_exports_whole(tmp_path, recipe):
    pytest.importorskip("llama_cpp")
    run = tmp_path / "run"
    run_through(
        recipe(data="authority: 1, planning: 1", lora="", sampling="text"), run, "sft", "grpo", "export"
    )
    assert any("reward_std" in entry for entry in summary(run, "grpo")["log"])
    assert Checkpoint.read(run / "tiny-grpo") == Checkpoint(model="model.gguf")


def test_a_full_tune_stays_within_its_estimate_of_disk_and_leaves_no_saves(tmp_path, recipe, monkeypatch):
    run, path, peaks = tmp_path / "run", recipe(data="authority: 6", lora=""), []
    rotate = transformers.trainer.rotate_checkpoints

    def measured(**settings):
        peaks.append(sum(file.stat().st_size for file in (run / "sft").rglob("*")))
        rotate(**settings)

    monkeypatch.setattr(transformers.trainer, "rotate_checkpoints", measured)
    run_through(path, run, "sft")
    read = read_recipe(path)
    estimate = estimates.disk_for_a_stage(read, size_of_base(read), sharded=False)
    assert (len(peaks), max(peaks)) == (3, pytest.approx(estimate, rel=0.05))
    assert sorted(one.name for one in (run / "sft").iterdir()) == ["final", "settings.json", "summary.json"]


@pytest.mark.parametrize("short_of", ["free disk", "memory"])
def test_a_run_that_cannot_fit_stops_before_it_starts(tmp_path, recipe, monkeypatch, short_of):
    if short_of == "memory":
        monkeypatch.setattr(capacity, "host_memory", lambda: 10**6)
    else:
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6))
    with pytest.raises(HomebaseError, match=f"cannot fit here. It needs about [0-9.]+ GB of {short_of}"):
        run_through(recipe(lora=""), tmp_path / "run", "sft")
    assert [one.name for one in (tmp_path / "run/sft").iterdir()] == ["settings.json"]


def test_under_fsdp_only_the_first_process_widens_the_weights(tmp_path, recipe, llama, monkeypatch):
    transformers.AutoModelForCausalLM.from_pretrained(llama, dtype=torch.bfloat16).save_pretrained(
        tmp_path / "b"
    )
    read, gpu = read_recipe(recipe(tmp_path / "b", lora="")), Hardware("CUDA", "A", "bfloat16", "sdpa")
    monkeypatch.setenv("ACCELERATE_USE_FSDP", "true")
    monkeypatch.setenv("FSDP_CPU_RAM_EFFICIENT_LOADING", "true")
    for rank, dtype in (("0", torch.float32), ("1", torch.bfloat16)):
        monkeypatch.setenv("RANK", rank)
        assert load_model(read, gpu).dtype == dtype


def test_among_plans_only_the_first_token_of_a_choice_is_reinforced(tmp_path, recipe):
    read, cpu = read_recipe(recipe(sampling="text")), Hardware("CPU", "", "float32", "sdpa")
    plan = Example(task="planning", structure="", set="", text="hi", answer="hello", request="hi")
    examples = [example_of(Case("r", "s", "a"), "ASK", "", ""), plan]
    settings = arguments(Run(read, tmp_path), "grpo", read.grpo, cpu)
    trainer = _text_trainer(load_model(read, cpu), load_encoder(read), examples, read.grpo, settings)
    trainer.model.train()
    scored = trainer._generate_and_score_completions([trainer.train_dataset[at // 4] for at in range(8)])
    lengths = scored["completion_mask"].sum(dim=1).tolist()
    assert lengths[:4] == [1] * 4 and min(lengths[4:]) > 1
    assert scored["num_items_in_batch"] == sum(lengths)


def test_a_plan_that_was_cut_off_earns_nothing(llama):
    encoder = ExampleEncoder(transformers.AutoTokenizer.from_pretrained(llama), has_encoder=False)
    words, answer = "we need some milk", "shopping.add; item: milk"
    plan = Example(task="planning", structure="", set="", text=words, answer=answer, request=words)
    whole = encoder.answer(plan)
    assert [earned(plan, encoder.said(plan, one, len(one))) for one in (whole, whole[:-1])] == [1, -1]


def test_a_planner_adapter_joins_the_judge(tmp_path, recipe):
    for name, data in (("judge", "authority: 2"), ("planner", "planning: 2")):
        path = recipe(data=data, sampling="text")
        run_through(path, tmp_path / name, "sft")
        train("export", path, "--out", tmp_path / name, "--to", tmp_path / "both")
    assert Checkpoint.read(tmp_path / "both").files == ["judge.gguf", "planner.gguf"]


def test_two_processes_share_a_run(tmp_path, recipe):
    run, path = tmp_path / "run", recipe()
    run_through(path, run)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--num_processes=2"]
    launch += [f"--config_file={shipped('recipes')}/accelerate/fsdp.yaml", f"--main_process_port={port}"]
    for stage in ("sft", "grpo"):
        command = [*launch, "-m", "homebase.training", stage, path, "--out", run]
        ended = subprocess.run(command, capture_output=True, text=True, timeout=600)
        assert ended.returncode == 0, ended.stderr[-3000:]
    assert [
        (summary(run, stage)["processes"], summary(run, stage)["steps"]) for stage in ("sft", "grpo")
    ] == [
        (2, 2),
        (2, 1),
    ]


def test_loss_is_on_the_assistants_tokens_only(llama):
    tokenizer = transformers.AutoTokenizer.from_pretrained(llama)
    plans = [
        Example(task="planning", structure="", set="", text=words, answer=answer, request=words)
        for words, answer in (("hi", "hello"), ("we need some milk", "shopping.add; item: milk"))
    ]
    batch = ExampleEncoder(tokenizer, has_encoder=False).batch(plans)
    taught = [tokenizer.decode(row[row != IGNORED]) for row in batch["labels"]]
    assert taught == [one.answer + tokenizer.eos_token for one in plans]


def test_a_sampled_choice_is_its_first_token(llama):
    encoder = ExampleEncoder(transformers.AutoTokenizer.from_pretrained(llama), has_encoder=False)
    example = example_of(Case("r", "s", "a"), "ASK", "", "")
    said = [encoder.said(example, [first, 99]) for first in (*encoder.labels(example), 99)]
    assert [earned(example, one) for one in said] == [-1, 1, -0.25, -1]


def test_an_example_that_does_not_fit_is_never_cut_short(tmp_path, recipe):
    path = recipe(lora="max_tokens: 20")
    with pytest.raises(BadInput, match="Raise `max_tokens`"):
        run_through(path, tmp_path / "run", "sft")


@pytest.mark.parametrize(
    ("hip", "brain_floats", "expected"),
    [("7.2", True, ("ROCm", "bfloat16")), (None, False, ("CUDA", "float32"))],
)
def test_a_gpu_is_named_and_suited(monkeypatch, hip, brain_floats, expected):
    monkeypatch.setattr(torch.version, "hip", hip)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda emulated: brain_floats)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: SimpleNamespace(name="A"))
    assert (detect().kind, detect().precision) == expected


@pytest.mark.parametrize(("native", "precision"), [(True, "bfloat16"), (False, "float32")])
def test_a_cpu_takes_bfloat16_only_where_it_is_native(monkeypatch, native, precision):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native}, raising=False)
    assert (detect().kind, detect().precision) == ("CPU", precision)
