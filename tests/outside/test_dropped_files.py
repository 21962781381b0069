"""`ask --file`: each format gives the same dates, or a message that names the cause."""

import io
import json
from datetime import date
from email.message import EmailMessage

import pytest
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from homebase import BadInput, NotAllowed
from tests.core.test_cli import NOW, run

LINE = "The spring concert is on Thursday, March 19 at 6:30 pm."
PAGE = f"<html><style>p {{color: red}}</style><body><p>Dear families,</p><p>{LINE}</p></body></html>"
INVITATION = (
    "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nBEGIN:VEVENT\r\nUID:a\r\nSUMMARY:Spring concert\r\n"
    "DTSTART:20260319T233000Z\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
)


def named(**values):
    return DictionaryObject({NameObject(f"/{name}"): value for name, value in values.items()})


def pdf(text="", pages=1, password=None):
    writer, saved = PdfWriter(), io.BytesIO()
    for _ in range(pages):
        page, content = writer.add_blank_page(600, 800), StreamObject()
        font = named(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
        page[NameObject("/Resources")] = named(Font=named(F1=font))
        content.set_data(f"BT /F1 12 Tf 50 700 Td ({text}) Tj ET".encode())
        page.replace_contents(content)
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(saved)
    return saved.getvalue()


def mail(text, page=None, attached=None):
    message = EmailMessage()
    message["From"], message["Subject"] = "office@example.org", "News"
    message.set_content(text, cte="quoted-printable")
    if page:
        message.add_alternative(page, subtype="html")
    if attached:
        name, data = attached
        message.add_attachment(data, maintype="application", subtype="octet-stream", filename=name)
    return bytes(message)


SOUND = {
    "plain.txt": LINE.encode(),
    "notepad.TXT": f"Café news\r\n\r\n{LINE}\r\n".encode("utf-16"),
    "page.html": PAGE.encode(),
    "flyer.pdf": pdf(LINE),
    "invitation.ics": INVITATION.encode(),
    "plain.eml": mail(LINE),
    "rich.eml": mail("View this in a browser.", page=PAGE),
    "flyer.eml": mail("See attached.", attached=("flyer.pdf", pdf(LINE))),
    "restated.eml": mail(LINE, attached=("invite.ics", INVITATION.encode())),
}
UNSOUND = {
    "scan.pdf": (pdf(), "no text in it"),
    "locked.pdf": (pdf(LINE, password="x"), "password"),
    "cut.pdf": (pdf(LINE)[:200], "damaged"),
    "book.pdf": (pdf(LINE, pages=41), "over 40 pages"),
    "noise.eml": (bytes(range(128, 256)), "not a mail, or is broken"),
    "empty.txt": (b" \n", "is empty"),
    "photo.jpg": (b"\xff\xd8", "I can't read photo.jpg"),
    "long.txt": (b"word " * 30_000, "Paste only the part"),
}


@pytest.mark.parametrize("name", SOUND)
def test_every_format_gives_the_same_event(home, tmp_path, name):
    (tmp_path / name).write_bytes(SOUND[name])
    [step] = home.ask_file(tmp_path / name, "Dana").steps
    assert (step.args["title"], step.args["start"][:16]) == ("Spring concert", "2026-03-19T18:30")
    assert step.outcome == "waiting"


@pytest.mark.parametrize("name", UNSOUND)
def test_a_file_that_cannot_be_read_says_why(home, tmp_path, name):
    data, cause = UNSOUND[name]
    (tmp_path / name).write_bytes(data)
    with pytest.raises(BadInput, match=cause):
        home.ask_file(tmp_path / name, "Dana")


def test_an_attachment_that_cannot_be_read_is_named(home, tmp_path):
    (tmp_path / "a.eml").write_bytes(mail(LINE, attached=("menu.pdf", pdf())))
    reply = home.ask_file(tmp_path / "a.eml", "Dana")
    assert len(reply.steps) == 1 and "menu.pdf has no text in it" in reply.text


def test_the_homes_own_folder_is_not_read_out(home):
    (file := home.folder.calendar / "surprise.ics").write_text(INVITATION)
    with pytest.raises(NotAllowed):
        home.ask_file(file, "Mia")


def test_the_command_takes_a_file(home, tmp_path):
    (tmp_path / "a.eml").write_bytes(mail(LINE))
    options = ("--home", home.folder.root, "--now", NOW, "--as", "Dana", "--json")
    reply = json.loads(run("ask", "--file", tmp_path / "a.eml", *options).stdout)
    run("ask", "yes", "--conversation", reply["conversation"], *options)
    assert [event.title for event in home.agenda(date(2026, 3, 19))] == ["Spring concert"]
    assert "missing.pdf" in run("ask", "--file", tmp_path / "missing.pdf", *options, status=2).stdout
