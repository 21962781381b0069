"""Connecting to ntfy, keeping to its limits, and surviving its faults."""

from urllib.parse import urlsplit

import pytest

from homebase import BadInput, HomebaseError, NotAllowed
from homebase.connectors import ntfy as client
from homebase.connectors.ntfy import Ntfy, NtfyFault
from homebase.services.phones.outbox import MOST_NEWS
from tests.helpers import propose
from tests.servers.ntfy import NtfyServer, Phone
from tests.services.odd_servers import talking

pytestmark = pytest.mark.usefixtures("mail")
OK = b"HTTP/1.1 200 OK\r\n"


def ask(home):
    return propose(home, "calendar.add", "Mia", title="Sleepover", start="2026-03-05T15:00")


@pytest.fixture
def requests_made(monkeypatch):
    """Counts the requests, and answers each as an empty cache or an accepted message would."""
    made = []

    def count():
        monkeypatch.setattr(
            Ntfy, "_fetch", lambda self, method, *_: made.append(method) or b'{"id":"a"}' * (method == "POST")
        )
        return made

    return count


def test_nothing_is_asked_of_the_server_when_nothing_is_due(home, ntfy, clock, requests_made):
    assert home.session().phones.exchange() == []
    ntfy.connect(home, "Dana")
    made = requests_made()
    for _ in range(5):
        clock.skip(minutes=5)
        home.session().phones.exchange()
    assert made == []


def test_an_eager_caller_stays_within_half_of_the_sustained_limit(home, ntfy, clock, requests_made):
    ntfy.connect(home, "Dana")
    made = requests_made()
    ask(home)
    for _ in range(300):
        clock.skip(seconds=1)
        home.session().phones.exchange()
    assert 30 <= len(made) <= 20 + 300 / 10 + 1


def test_a_flood_of_news_is_spread_out_and_leaves_room_for_requests(home, ntfy, clock, requests_made):
    ntfy.connect(home, "Dana")
    made, store = requests_made(), home._gate.context.store
    with store.db.transaction():
        for number in range(MOST_NEWS + 20):
            store.mail.tell("Dana", f"Notice {number}", home.session().now())
    home.session().phones.exchange()
    assert len(made) == 40
    for _ in range(6):
        clock.skip(minutes=10)
        home.session().phones.exchange()
    ask(home)
    home.session().phones.exchange()
    assert len(made) == MOST_NEWS + 1


def test_a_server_that_is_down_delays_but_loses_nothing(home, clock, tmp_path):
    with NtfyServer(tmp_path) as server:
        dana = server.connect(home, "Dana")
        server.stop()
        ask(home)
        assert home.session().phones.exchange() == [] and "cannot be reached" in home.session().phones.trouble
        server.start()
        home.session().phones.exchange()
        assert dana.requests == []  # it rests after a fault
        clock.skip(minutes=1)
        home.session().phones.exchange()
        assert (len(dana.requests), home.session().phones.trouble) == (1, None)
        dana.tap("Approve")
        clock.skip(minutes=1)
        assert home.session().phones.exchange()


def test_a_notification_whose_answer_was_lost_is_not_sent_again(home, ntfy, clock, monkeypatch):
    dana, publish = ntfy.connect(home, "Dana"), Ntfy.publish

    def lose_the_answer(*arguments):
        publish(*arguments)
        raise NtfyFault("No answer.")

    ask(home)
    with monkeypatch.context() as patch:
        patch.setattr(Ntfy, "publish", lose_the_answer)
        home.session().phones.exchange()
    clock.skip(minutes=1)
    home.session().phones.exchange()
    assert len(dana.requests) == 1
    dana.tap("Approve")
    clock.skip(minutes=1)
    assert home.session().phones.exchange()


def test_the_servers_own_limit_is_reported(home, tmp_path):
    with NtfyServer(tmp_path, visitor_message_daily_limit=2) as server:
        server.connect(home, "Dana")
        ask(home)
        assert home.session().phones.exchange() == [] and "reached its limit" in home.session().phones.trouble


def test_an_id_that_has_left_the_cache_reads_everything(ntfy):
    server = Ntfy(ntfy.url)
    server.press("paging", "one"), server.press("paging", "two")
    first, second = server.poll("paging")
    assert server.poll("paging", first.id) == [second]
    assert server.poll("paging", "gone00000000") == [first, second]


@pytest.mark.parametrize(
    ("behaviour", "problem"),
    [
        ({}, "did not answer in time"),
        ({"first": OK + b"\r\n", "drip": b" "}, "did not answer in time"),
        ({"first": OK + b"Content-Length: 6\r\n\r\n<html>"}, "does not answer as ntfy does"),
        ({"first": OK + b"Content-Length: 2\r\n\r\n[]"}, "does not answer as ntfy does"),
        ({"first": b"220 mail ready\r\n\r\n"}, "does not answer as ntfy does"),
        ({"first": b"HTTP/1.1 502 Bad Gateway\r\n\r\n"}, "HTTP error 502"),
    ],
)
def test_a_slow_or_senseless_server_never_raises(home, tmp_path, monkeypatch, behaviour, problem):
    with NtfyServer(tmp_path) as server:
        server.connect(home, "Dana")
    if "in time" in problem:
        monkeypatch.setattr(client, "TIMEOUT", 0.3)
    step = ask(home)
    with talking(**behaviour, port=urlsplit(server.url).port):
        assert home.session().phones.exchange() == []
    assert problem in home.session().phones.trouble and home.approve(step.id, "Dana").outcome == "done"


def test_a_server_with_no_cache_is_turned_down(home, tmp_path):
    with (
        NtfyServer(tmp_path, cache_duration="0") as server,
        pytest.raises(HomebaseError, match="no messages"),
    ):
        server.connect(home, "Dana")
    assert home.session().connections.every() == []


def test_a_private_server_takes_a_token_that_no_button_carries(home, tmp_path, clock):
    token = "tk_" + "a1" * 14 + "b"
    private = {
        "auth_file": str(tmp_path / "users.db"),
        "auth_default_access": "deny-all",
        "auth_users": ["homebase:$2a$10$" + "a" * 53 + ":admin"],
        "auth_tokens": [f"homebase:{token}"],
        "auth_access": ["*:homebase-reply-*:write-only"],
    }
    with NtfyServer(tmp_path, **private) as server:
        with pytest.raises(HomebaseError, match="access token"):
            server.connect(home, "Dana")
        dana = Phone(
            server, home.session("Dana").phones.connect("Dana", server=server.url, token=token).topic
        )
        ask(home)
        home.session().phones.exchange()
        server.http.headers["Authorization"] = f"Bearer {token}"
        [shown] = dana.requests
        del server.http.headers["Authorization"]
        dana.tap("Approve", shown)
        clock.skip(minutes=1)
        assert home.session().phones.exchange() and token not in str(shown)


def test_a_wrong_key_is_noticed_instead_of_publishing_to_nobody(home, ntfy, monkeypatch):
    ntfy.connect(home, "Dana")
    monkeypatch.setenv("HOMEBASE_NTFY_SECRET", "another key, just as long as the first")
    ask(home)
    assert home.session().phones.exchange() == [] and "is not the key" in home.session().phones.trouble


def test_nobody_connects_another_adults_phone(home, ntfy):
    for person, by in (("Sam", "Dana"), ("Mia", "Mia")):
        with pytest.raises(NotAllowed):
            ntfy.connect(home, person, by)


@pytest.mark.parametrize(
    "server", ["http://ntfy.invalid", "https://me:pw@ntfy.invalid", "ftp://x", "https://"]
)
def test_an_unsafe_address_is_turned_down(unlocked_home, server):
    with pytest.raises(BadInput):
        unlocked_home.session("Dana").phones.connect("Dana", server=server)


def test_a_demo_home_reaches_no_other_machine(home, ntfy):
    with pytest.raises(BadInput, match="demo home"):
        home.session("Dana").phones.connect("Dana", server="https://ntfy.invalid")
    ntfy.connect(home, "Dana")
    moved = home.session().connections.get("ntfy").settings | {"url": "https://ntfy.invalid"}
    home.session("Dana").connections.put("ntfy", "", moved, None)
    ask(home)
    assert home.session().phones.exchange() == [] and "demo home" in home.session().phones.trouble


def test_disconnecting_the_last_phone_forgets_the_key(home, ntfy, vault):
    ntfy.connect(home, "Dana")
    home.session("Sam").phones.disconnect("Dana")
    assert (home.session().connections.every(), vault) == ([], {})
