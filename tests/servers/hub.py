"""Pointing huggingface_hub at a server on loopback."""

from huggingface_hub import constants


def use_hub(monkeypatch, url):
    """The library reads its variables on import and keeps one client, so setting HF_ENDPOINT is too late."""
    monkeypatch.setattr(constants, "ENDPOINT", url)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/resolve/{revision}/{filename}"
    )
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("huggingface_hub.utils._http._GLOBAL_CLIENT", None)
