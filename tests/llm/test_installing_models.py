"""Downloads, from a hub on loopback."""

import hashlib
import random
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from huggingface_hub import constants

from homebase.cli.hints import with_hint
from homebase.common.errors import BadInput
from homebase.llm import known_models as listing
from homebase.llm.choose import find_weights
from homebase.llm.install import install
from homebase.llm.known_models import installed_names, models_folder
from homebase.llm.model import ModelError
from tests.servers.hub import use_hub
from tests.servers.scripted import scripted_server

SOURCE = "someone/tiny/tiny.gguf"
WEIGHTS = b"GGUF" + random.Random(0).randbytes(300_000)


class LoopbackHub:
    """As the real one does, it redirects to storage on another host, with the hash on the redirect."""

    def __init__(self):
        self.files, self.sent = {"tiny.gguf": WEIGHTS}, None
        self.cuts, self.ranges = [], True

    def front(self, request):
        name = request.path.rpartition("/")[2]
        if name not in self.files:
            return request.reply(status=404)
        data = self.files[name]
        linked = {"X-Linked-Etag": f'"{hashlib.sha256(data).hexdigest()}"', "X-Linked-Size": len(data)}
        return request.reply(status=302, headers={"Location": f"{self.storage.url}/{name}", **linked})

    def back(self, request):
        data = self.sent or self.files[request.path[1:]]
        start = int(request.headers.get("Range", "bytes=0-")[6:-1]) if self.ranges else 0
        request.reply(data[start:], 206 if start else 200, cut_at=self.cuts.pop(0) if self.cuts else None)


@pytest.fixture
def hub(monkeypatch):
    hub = LoopbackHub()
    with scripted_server(hub.front) as hub.server, scripted_server(hub.back) as hub.storage:
        use_hub(monkeypatch, hub.server.url)
        monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 10_000)  # a break loses the chunk in hand
        monkeypatch.setattr("huggingface_hub.file_download.time", SimpleNamespace(sleep=lambda seconds: None))
        yield hub


def leftovers():
    return list(models_folder().glob(".downloads/*/*"))


def test_a_gguf_is_fetched_once_and_the_token_stays_with_the_hub(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_test")
    heard = []
    name = install(SOURCE, progress=lambda *report: heard.append(report))
    assert find_weights(name).model.read_bytes() == WEIGHTS and find_weights(SOURCE) == find_weights(name)
    assert heard[-1] == ("Downloading", len(WEIGHTS), len(WEIGHTS)) and not leftovers()
    assert install(SOURCE) == name
    [fetch] = hub.storage.seen
    assert hub.server.seen[0].headers["Authorization"] == "Bearer hf_test"
    assert "Authorization" not in fetch.headers
    install(SOURCE, again=True)
    assert len(hub.storage.seen) == 2


@pytest.mark.parametrize("ranges", [True, False])
def test_a_broken_download_carries_on_in_the_next_run(hub, ranges):
    hub.cuts = [100_000, 50_000, 0, 0, 0, 0, 0]
    with pytest.raises(ModelError, match="carry on"):
        install(SOURCE)
    assert installed_names() == []
    hub.ranges = ranges
    assert find_weights(install(SOURCE)).model.read_bytes() == WEIGHTS
    assert hub.storage.seen[-1].headers["Range"] == "bytes=150000-" and not leftovers()


def test_only_the_file_is_asked_for_and_nothing_is_told_of_this_machine(hub):
    install(SOURCE)
    assert {request.path for request in hub.server.seen} == {"/someone/tiny/resolve/main/tiny.gguf"}
    assert not any("torch" in request.headers["User-Agent"] for request in hub.server.seen)


@pytest.mark.parametrize(("status", "said"), [(401, "HF_TOKEN"), (403, "HF_TOKEN"), (500, "error 500")])
def test_a_refusal_says_what_to_do(monkeypatch, status, said):
    with scripted_server(lambda request: request.reply(status=status)) as server:
        use_hub(monkeypatch, server.url)
        with pytest.raises(ModelError, match=said):
            install(SOURCE)


def test_a_corrupted_download_is_thrown_away(hub):
    hub.sent = WEIGHTS[:-1] + b"?"
    with pytest.raises(ModelError, match="SHA-256"):
        install(SOURCE)
    assert installed_names() == [] and not leftovers()


def test_a_listed_model_must_match_its_pin(hub, monkeypatch):
    entry = listing.listed_models()["smollm2-135m"].model_copy(update={"file": "tiny.gguf"})
    monkeypatch.setitem(listing.listed_models(), entry.name, entry)
    with pytest.raises(ModelError, match="has changed"):
        install(entry.name)
    assert not hub.storage.seen


def test_a_full_disk_is_noticed_first(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=1000))
    with pytest.raises(ModelError, match="HOMEBASE_MODELS"):
        install(SOURCE)
    assert not hub.storage.seen


def test_offline_means_offline(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelError, match="HF_HUB_OFFLINE"):
        install(SOURCE)
    assert not hub.server.seen


def test_an_architecture_that_cannot_be_converted_costs_no_download(hub):
    pytest.importorskip("gguf", reason="it needs the `local` extra")
    with pytest.raises(BadInput, match=r"FILE\.gguf"):
        install("someone/tiny")
    hub.files |= {"config.json": b'{"model_type": "mamba"}', "model.safetensors": WEIGHTS}
    with pytest.raises(ModelError, match="mamba"):
        install("someone/tiny")
    assert [request.path for request in hub.storage.seen] == ["/config.json"]


@pytest.mark.parametrize("source", ["", "gpt", "someone/tiny/none.gguf", "../../x/y", "http://127.0.0.1/v1"])
def test_a_source_that_names_nothing_is_bad_usage(hub, source):
    with pytest.raises(BadInput):
        install(source)


def test_a_file_is_copied_and_cannot_pose_as_a_listed_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("flan-t5-base.gguf").write_bytes(WEIGHTS)
    assert install("flan-t5-base.gguf") == "my-flan-t5-base"
    Path("flan-t5-base.gguf").write_bytes(b"GGUF newer")
    with pytest.raises(BadInput, match="already installed") as refusal:
        install("flan-t5-base.gguf")
    assert "--again" in with_hint(refusal.value, tmp_path)
    Path("my-flan-t5-base").mkdir()  # the name still means the installed one
    assert find_weights(install("flan-t5-base.gguf", again=True)).model.read_bytes() == b"GGUF newer"
    assert installed_names() == ["my-flan-t5-base"]


def test_converted_safetensors_are_not_kept(small_model):
    assert not (small_model.parent / ".downloads" / "smollm2-135m").exists()
