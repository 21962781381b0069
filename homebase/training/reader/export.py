"""A trained reader as the assistant loads it: calibrated, quantised and checked against torch."""

import json
import shutil
import warnings
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import onnx
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from safetensors.torch import load_model
from tokenizers import Tokenizer

from homebase.actions.resolving.clauses import Clause
from homebase.agent.reader.checkpoint import NETWORK, TOKENIZER, Settings
from homebase.agent.reader.decoding import decode
from homebase.agent.reader.network import Network
from homebase.agent.reader.words import encode
from homebase.common.errors import HomebaseError
from homebase.training.data.request_corpus import Request, text_of
from homebase.training.export import LEAST_AGREEMENT
from homebase.training.reader.card import card, reading_of
from homebase.training.reader.model import Batcher, ReaderModel, head_loss, tokenizer_of
from homebase.training.reader.requests import drawn
from homebase.training.recipe import Reader
from homebase.training.run import Run

_TEMPERATURES = [0.5 + step / 10 for step in range(36)]


@torch.no_grad()
def export(run: Run, reader: Reader, folder: Path) -> str:
    """Says how well the export agrees with torch. One that agrees too little is not written."""
    base, weights, development = run.recipe.base, run.weights("sft"), drawn(run, "development")
    model, tokenizer = ReaderModel(base, Settings.read(weights)).eval(), tokenizer_of(base)
    load_model(model, weights / "model.safetensors")
    temperatures = _temperatures(model, tokenizer, development)
    settings = replace(model.settings, temperatures=temperatures, sure_from=reader.sure_from)
    with TemporaryDirectory() as scratch:
        made = Path(scratch) / "reader"
        made.mkdir()
        _write_network(model, Path(scratch), made / NETWORK)
        tokenizer.save(str(made / TOKENIZER), pretty=False)
        settings.write(made)
        network, texts = Network(made), [text_of(request) for request in development]
        readings = [network.read(text) for text in texts]
        in_torch = (_read_in_torch(text, model, tokenizer, settings) for text in texts)
        same = sum(
            reading_of(one) == reading_of(other) for one, other in zip(readings, in_torch, strict=True)
        )
        agreement = f"The export reads {same} of {len(texts)} development requests as the torch model does."
        if same < LEAST_AGREEMENT * len(texts):
            raise HomebaseError(f"{agreement} That is under {LEAST_AGREEMENT:.0%}. Train it for longer.")
        sources = json.loads(run.sources.read_bytes())
        (made / "README.md").write_text(
            card(run, sources, agreement, development, readings), encoding="utf-8"
        )
        shutil.copytree(made, folder, dirs_exist_ok=True)
    return agreement


def _temperatures(model: ReaderModel, tokenizer: Tokenizer, development: list[Request]) -> dict[str, float]:
    """For each head, what its scores must be divided by to best foretell the development labels."""
    batcher = Batcher(tokenizer, model.settings)
    batches = [batcher(development[at : at + 32]) for at in range(0, len(development), 32)]
    scored = [(model.heads(batch), batch) for batch in batches]

    def best(name: str) -> float:
        return min(
            _TEMPERATURES, key=lambda by: sum(head_loss(name, one[name] / by, batch) for one, batch in scored)
        )

    return {name: round(best(name), 1) for name in model.settings.heads}


class _Scores(torch.nn.Module):
    """One request at a time, so with no padding to mask."""

    def __init__(self, model: ReaderModel) -> None:
        super().__init__()
        self.model = model

    def forward(self, pieces: torch.Tensor, capitals: torch.Tensor) -> torch.Tensor:
        return self.model.scores(pieces, capitals)


def _write_network(model: ReaderModel, scratch: Path, path: Path) -> None:
    whole, small, names = scratch / "whole.onnx", scratch / "small.onnx", ["pieces", "capitals"]
    example = tuple(torch.ones((1, 8), dtype=torch.long) for _ in names)
    lengths = {name: {1: torch.export.Dim.DYNAMIC} for name in names}
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            _Scores(model).eval(), example, input_names=names, dynamic_shapes=lengths, verbose=False
        )
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # they name this machine's paths
    program.save(whole)
    words = model.encoder.embeddings.word_embeddings.weight.shape
    tables = {one.name for one in onnx.load(whole).graph.initializer if tuple(one.dims) == words}
    lookups = [node.name for node in onnx.load(whole).graph.node if tables & set(node.input)]
    quantize_dynamic(whole, small, op_types_to_quantize=["Gather"], nodes_to_quantize=lookups)
    # In blocks, since one scale for a layer's whole input changes one reading in fifteen.
    blocks = MatMulNBitsQuantizer(
        onnx.load(small), bits=8, block_size=32, is_symmetric=True, accuracy_level=4
    )
    blocks.process()
    onnx.save(blocks.model.model, small)
    options = onnxruntime.SessionOptions()
    # The last level would tie the file to this processor.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(path)
    onnxruntime.InferenceSession(small, options, ["CPUExecutionProvider"])


def _read_in_torch(text: str, model: ReaderModel, tokenizer: Tokenizer, settings: Settings) -> list[Clause]:
    encoded = encode(text, tokenizer)
    if not encoded.firsts:
        return [Clause("none", text)]
    scores = model.scores(torch.tensor([encoded.pieces]), torch.tensor([encoded.capitals]))
    return decode(text, encoded.words, scores[0, encoded.firsts].numpy(), settings)
