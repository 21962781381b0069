"""Every client trusts the system's authorities, even where Python knows of none, and nobody else."""

import ssl
import sys
from importlib import import_module

import pytest
import trustme
from huggingface_hub import close_session

from homebase import HomebaseError
from homebase.connectors.delivery.messenger import Messenger
from homebase.connectors.ntfy import Ntfy
from homebase.llm import hub
from homebase.llm.http_client import ServerClient
from homebase.llm.model import ModelError
from tests.servers.hub import use_hub
from tests.servers.radicale import PASSWORD, USER, CalendarServer, WebServer
from tests.servers.smtp import MailServer

TRUSTSTORE = import_module("truststore._api")
FEED = b"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nEND:VCALENDAR\r\n"
CLIENTS = {
    "ntfy": lambda home, url: Ntfy(url).publish("topic", {}),
    "feed": lambda home, url: home.session("Dana").calendar_sync.subscribe("School", f"{url}/feed"),
    "endpoint": lambda home, url: ServerClient(url).call("/models", None, None),
    "download": lambda home, url: close_session() or hub.find("some/model", "missing"),
}


def answer(environ, respond):
    environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
    respond("404 Not Found" if "missing" in environ["PATH_INFO"] else "200 OK", [])
    return [FEED if "feed" in environ["PATH_INFO"] else b'{"id": "a"}']


@pytest.fixture
def authority(tmp_path, monkeypatch):
    """Nothing trusts it yet."""
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):
        monkeypatch.setenv(name, "")  # so that it is put back, whoever sets it next
        monkeypatch.delenv(name)
    made = trustme.CA()
    made.file, made.tls = str(tmp_path / "authority.pem"), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    made.cert_pem.write_to_path(made.file)
    made.issue_cert("127.0.0.1").configure_cert(made.tls)
    return made


@pytest.fixture
def site(authority, monkeypatch):
    server = WebServer(answer)
    server.tls = authority.tls
    with server:
        use_hub(monkeypatch, server.url)
        yield server


def only_the_system_trusts(monkeypatch, file):
    """As on python.org's macOS build: OpenSSL has no authorities, and truststore finds the system's."""
    if sys.platform != "linux":
        pytest.skip("a test cannot add to this system's authorities")
    monkeypatch.setattr(
        ssl, "get_default_verify_paths", lambda: ssl.DefaultVerifyPaths(None, None, *[""] * 4)
    )
    monkeypatch.setattr(import_module("truststore._openssl"), "_CA_FILE_CANDIDATES", [str(file)])
    monkeypatch.setattr("httpcore2._ssl.CA_FILE_CANDIDATES", [str(file)])  # huggingface_hub's client


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_mail_trusts_the_system(home, authority, tmp_path, monkeypatch, security):
    with MailServer(tmp_path, security) as server:
        with pytest.raises(HomebaseError, match="cannot be trusted"):
            server.connect(home)
        only_the_system_trusts(monkeypatch, server.authority_file)
        assert server.connect(home).kind == "mail"


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize("by", ["system", "variable"])
def test_web_clients_trust_the_system_and_the_variable(home, authority, site, monkeypatch, client, by):
    with pytest.raises((HomebaseError, ModelError), match="certificate"):
        CLIENTS[client](home, site.url)
    if by == "system":
        only_the_system_trusts(monkeypatch, authority.file)
    else:
        monkeypatch.setenv("SSL_CERT_FILE", authority.file)
    CLIENTS[client](home, site.url)


@pytest.mark.parametrize("client", ["ntfy", "feed"])
def test_a_refusal_in_the_systems_own_words_is_named(home, authority, site, monkeypatch, client):
    def as_macos_does(*_, **__):
        raise ssl.SSLCertVerificationError("“127.0.0.1” is not standards compliant")

    monkeypatch.setenv("SSL_CERT_FILE", authority.file)
    monkeypatch.setattr(TRUSTSTORE, "_verify_peercerts_impl", as_macos_does)
    with pytest.raises(HomebaseError, match="be trusted"):
        CLIENTS[client](home, site.url)


def test_apprise_trusts_the_systems_file(authority, site, monkeypatch):
    url = site.url.replace("https", "jsons")
    assert Messenger(url).send("Hi").fate == "later"
    paths = ssl.get_default_verify_paths()._replace(cafile=authority.file, openssl_cafile=authority.file)
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: paths)
    assert Messenger(url).send("Hi").fate == "sent"


def test_apprises_mail_gets_authorities_where_python_has_none(authority, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "/nowhere")
    monkeypatch.setenv("SSL_CERT_DIR", "/nowhere")
    assert ssl.create_default_context().get_ca_certs() == []
    Messenger("mailtos://user:password@example.org?smtp=127.0.0.1")
    assert ssl.create_default_context().get_ca_certs()


def test_caldav_names_a_certificate_that_nobody_vouches_for(home, authority, tmp_path):
    with CalendarServer(tmp_path) as server:
        server.stop()
        server.tls = authority.tls
        server.start()
        with pytest.raises(HomebaseError, match="be trusted"):
            home.session().calendar_sync.discover(server.url, USER, PASSWORD)
