"""A reader's real training and export, on a tiny random encoder and a corpus that it can learn."""

import json
import shutil
import string
from types import SimpleNamespace

import pytest

torch = pytest.importorskip("torch", reason="training needs the `train` extra")
transformers = pytest.importorskip("transformers", reason="training needs the `train` extra")

from safetensors.torch import load_file, save_file  # noqa: E402

from homebase.agent.reader.checkpoint import NETWORK, Settings  # noqa: E402
from homebase.common.errors import BadInput, HomebaseError  # noqa: E402
from homebase.training.data.request_corpus import parse  # noqa: E402
from homebase.training.reader import export, requests  # noqa: E402
from homebase.training.reader.public_sets import described  # noqa: E402
from tests.training.test_training_reader_data import train, write_set  # noqa: E402

RECIPE = """\
name: tiny
base: {base}
reader: {{written: 900, composed: 20, public: {{clinc150: 8}}, files: [own.txt], sure_from: 0.1}}
sft: {{learning_rate: 1e-2, batch: 8, epochs: 3, save_every: 100}}
"""
# Words that only this family uses, so that reading them shows what was learnt.
OWN = "shopping.add: zib [item quark]\n" * 40
LINES = (
    "shopping.add: add [item {}]",
    "message.send: tell [to sam] [body {} came]",
    "purchase.order+ask: order [item {}] || defer: if [who sam] agrees",
)
THINGS = [f"thing{number}" for number in range(150)]
WORDS = ["zib", "quark", "add", "tell", "sam", "came", "order", "if", "agrees", "thing"]


def tiny_bert(folder):
    letters = string.ascii_lowercase + string.digits
    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *WORDS,
        *letters,
        *(f"##{one}" for one in letters),
    ]
    transformers.BertTokenizer({piece: at for at, piece in enumerate(pieces)}).save_pretrained(folder)
    shape = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **shape)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module", autouse=True)
def short_corpus():
    few = [parse(line.format(thing)) for line in LINES for thing in THINGS]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(requests, "read_corpus", lambda: few)
        yield


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A run that went through every stage, and beside it, `stopped`: a copy from its first save."""
    folder = tmp_path_factory.mktemp("reader")
    recipe, run = folder / "tiny.yaml", folder / "run"
    recipe.write_text(RECIPE.format(base=tiny_bert(folder / "base")))
    (folder / "own.txt").write_text(OWN)
    write_set(folder, "clinc150", [{"text": "how foggy is Oslo harbour", "intent": "weather"}])
    train("data", recipe, "--out", run, "--public", folder)
    rotate = transformers.trainer.rotate_checkpoints

    def keep_the_first_save(**settings):
        if not (folder / "stopped").exists():
            shutil.copytree(run, folder / "stopped")
        rotate(**settings)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(transformers.trainer, "rotate_checkpoints", keep_the_first_save)
        train("sft", recipe, "--out", run)
    said = train("export", recipe, "--out", run)
    return SimpleNamespace(folder=folder, recipe=recipe, run=run, reader=run / "tiny", said=said)


def test_a_home_reads_with_what_its_family_trained(made, home):
    assert "as the torch model does" in made.said
    shutil.copytree(made.reader, home.folder.root / "reader")
    [step] = home.ask("zib quark", "Dana").steps
    assert (step.action, step.args["item"], step.outcome) == ("shopping.add", "quark", "done")
    settings = Settings.read(made.reader)
    assert (settings.sure_from, settings.temperatures.keys()) == (0.1, settings.heads.keys())


def test_the_card_credits_the_sets_that_were_used_and_names_no_file_of_the_familys(made):
    card = (made.reader / "README.md").read_text(encoding="utf-8")
    assert [name for name, one in described().items() if one["credit"] in card] == ["clinc150"]
    assert "model-labelled" in card
    assert "own.txt" not in card
    assert str(made.folder).encode() not in (made.reader / NETWORK).read_bytes()


def test_a_stopped_run_resumes_to_the_same_weights(made):
    assert "already finished" in train("sft", made.recipe, "--out", made.run)
    run = made.folder / "stopped"
    train("sft", made.recipe, "--out", run)
    assert json.loads((run / "sft/summary.json").read_text())["resumed_from"] == "checkpoint-100"
    torch.testing.assert_close(*(load_file(one / "sft/final/model.safetensors") for one in (run, made.run)))


def test_a_run_can_go_on_from_another(made, home):
    recipe, run = made.recipe.with_name("more.yaml"), made.folder / "more"
    text = made.recipe.read_text().replace("written: 900", "starts_from: run, written: 20")
    recipe.write_text(text)
    train("sft", recipe, "--out", run)
    train("export", recipe, "--out", run, "--to", home.folder.root / "reader")
    assert [step.args["item"] for step in home.ask("zib quark", "Dana").steps] == ["quark"]
    assert "steps of the run `run`" in (home.folder.root / "reader/README.md").read_text()
    recipe.write_text(text.replace("starts_from: run", "starts_from: absent"))
    with pytest.raises(BadInput, match="no finished run"):
        train("sft", recipe, "--out", made.folder / "other")


def test_it_trains_with_no_public_sets_and_will_not_take_them_halfway(made, tmp_path):
    recipe = made.recipe.with_name("short.yaml")
    recipe.write_text(made.recipe.read_text().replace("written: 900", "written: 20"))
    said = train("sft", recipe, "--out", tmp_path)
    assert "No public sets were given" in said
    assert "Trained. Next: `homebase-train export tiny`." in said
    with pytest.raises(BadInput, match="started without those public sets"):
        train("sft", recipe, "--out", tmp_path, "--public", made.folder)


def test_an_export_that_disagrees_with_torch_is_not_written(made, tmp_path, monkeypatch):
    run = shutil.copytree(made.run, tmp_path / "run", ignore=shutil.ignore_patterns("tiny"))
    path = run / "sft/final/model.safetensors"
    weights = load_file(path)
    save_file(weights | {"head.weight": -weights["head.weight"]}, path)
    monkeypatch.setattr(export, "_write_network", lambda _, __, to: shutil.copy(made.reader / NETWORK, to))
    with pytest.raises(HomebaseError, match=r"reads \d+ of \d+ development requests .* That is under"):
        train("export", made.recipe, "--out", run)
    assert not (run / "tiny").exists()
