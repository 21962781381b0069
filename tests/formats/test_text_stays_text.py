"""People's words are never obeyed by a mail header, a link, a search, a spreadsheet or the rules editor."""

import csv
import email
import email.policy
import io
from urllib.parse import parse_qs, urlsplit

import pytest

from homebase.actions.toolkit.links import message_link, order_link
from homebase.connectors.delivery.outgoing import OutgoingMessage, plain_address
from homebase.household.model import Contact
from homebase.services.audit import export
from tests.conftest import Clock
from tests.helpers import add_event, add_files, propose
from tests.tui.tui_driver import running

HEADERS = {"From", "To", "Reply-To", "Subject", "Date", "Message-ID", "MIME-Version"}


@pytest.mark.parametrize(
    "words",
    [
        "=?utf-8?q?hi=0D=0ABcc:_x@example.org?=",
        "=?utf-8?b?G1sySg==?=",
        "hi\r\nBcc: x@example.org",
        "hi\u2028Bcc: x@example.org",
        'Jo" <x@example.org>, "Zoë',
    ],
)
def test_a_body_or_a_name_adds_no_header_and_no_recipient(words):
    person = Contact(name=words, email="jo@example.org")
    sent = OutgoingMessage(person, (person,), words, Clock().now).as_mail("home@example.org").as_bytes()
    mail = email.message_from_bytes(sent, policy=email.policy.default)
    assert {name for name in mail if not name.startswith("Content-")} == HEADERS
    assert [to.addr_spec for to in mail["To"].addresses] == ["jo@example.org"]
    assert mail["Subject"].isprintable()


@pytest.mark.parametrize(
    "address", ["a:b@[x", "=?utf-8?q?x?=@example.org", "zoë@example.org", "@example.org"]
)
def test_an_address_that_a_header_would_change_is_not_used(address):
    assert plain_address(address) is None


def test_words_add_nothing_to_a_link():
    words = "a&bcc=x@example.org#b?c=%0A+d"
    mail = urlsplit(message_link([Contact(name="Jo", email="jo?cc=x&y@example.org")], words))
    text = urlsplit(message_link([Contact(name="Jo", phone="+1 (555) 555-0100")], words))
    assert parse_qs(mail.query) == parse_qs(text.query) == {"body": [words]}
    assert parse_qs(urlsplit(order_link(words, 1, None)).query) == {"ia": ["shopping"], "q": [words]}


PATTERNS = [
    "%",
    "_",
    "*",
    ".*",
    "[a-z]*",
    "(",
    "\\",
    '"',
    "'",
    "zzz OR piano",
    "NOT zzz",
    "NEAR(",
    "a:b",
    "^",
]


def test_a_search_of_the_log_is_no_pattern(home):
    add_event(home, "Piano", "2026-03-03T16:00")
    for pattern in PATTERNS:
        found = home.log.entries("Dana", search=f"pia{pattern}o")
        assert found == [], pattern
    for pattern in PATTERNS:
        home.session("Dana").by_hand("task.add", {"title": f"xy{pattern}z"})
        titles = {entry.args["title"] for entry in home.log.entries("Dana", search=f"xy{pattern}z")}
        assert f"xy{pattern}z" in titles, pattern


@pytest.mark.parametrize("action", ["file.find", "calendar.list", "message.list"])
def test_no_query_breaks_a_search(home, action):
    add_files(home, "notes/a.md")
    add_event(home, "Piano", "2026-03-03T16:00")
    home.session("Sam").by_hand("message.send", {"to": ["Dana"], "body": "Hello"})
    for pattern in PATTERNS:
        assert propose(home, action, "Dana", query=f"{pattern} qq{pattern}").outcome == "done", pattern


def test_a_star_in_a_path_is_no_wildcard(home):
    add_files(home, "notes/a.md")
    home.session("Dana").by_hand("file.archive", {"paths": ["notes/*"]})
    assert (home.folder.files / "notes/a.md").exists()


@pytest.mark.parametrize("words", ['=HYPERLINK("x")', "\u200b=1+1", "\xa0@SUM(A1)", 'a",=1+1', "\x1b[2J=1"])
def test_no_exported_cell_is_a_formula(home, words):
    propose(home, "shopping.add", "Dana", words=words, item=words)
    cells = [cell for row in csv.reader(io.StringIO(export(home.log.entries("Dana"), "csv"))) for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@")) or "\x1b" in cell]


async def test_the_rules_editor_keeps_the_lines_of_an_old_mac_file(home):
    (home.folder.policies / "house-rules.md").write_bytes(b"No purchases on Mondays.\rKids can't order.\r")
    async with running(home, "Dana") as app:
        await app.go("Rules")
        assert app.page.editor.text == "No purchases on Mondays.\nKids can't order.\n"
