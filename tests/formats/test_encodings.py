"""A file in an older encoding is read rightly or refused, and a short one is Windows-1252."""

from datetime import datetime

import pytest

from homebase import BadInput
from homebase.common.disk.encodings import decode, encoded_like
from homebase.household.folder import HomeFolder, shipped
from homebase.household.yaml_edit import put
from homebase.storage.calendar import CalendarFolder
from homebase.storage.file_store import start_of_text
from tests.conftest import HOUSEHOLD
from tests.known_misses import known_miss

EVENT = (
    "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:a\nSUMMARY:{}\nDTSTART:20260303T160000\nEND:VEVENT\nEND:VCALENDAR\n"
)
FILES = [
    HOUSEHOLD.replace("Jo Park", "@@"),
    shipped("policies/house-rules.md").read_text(encoding="utf-8") + "- Ask @@ first.\n",
    EVENT.format("@@"),
    "name,count\n@@,3\n",
    "@@",
]
WORDS = {
    "cp1252": "José|Zoë|Núñez|Anaïs|Mia’s|kids’|“swim”|4 – 5|£20|350°F|à la carte|½ cup|bœuf|Mia’s & Dana’s",
    "cp1251": "Иван|Оля|Мария Петрова|молоко|Олексій",
    "mac_roman": "José|Müller|Renée|François|José and Zoë|crème fraîche|Mia’s café",
    "cp1250": "Małgorzata Wójcik|Jiří Dvořák",
    "cp1253": "Γιώργος",
    "cp932": "山田太郎|ピアノのレッスン",
    "utf-8": "José|Иван|李|🎹|–",
    "utf-16": "José|Иван",
}
EACH = [(encoding, word) for encoding, words in WORDS.items() for word in words.split("|")]


@pytest.mark.parametrize(("encoding", "word"), EACH)
def test_one_name_in_a_long_or_short_file(encoding, word):
    texts = [file.replace("@@", word) for file in FILES]
    assert [decode(text.encode(encoding)) for text in texts] == texts


def read_rightly_or_refused(saved, text):
    try:
        return decode(saved) == text
    except BadInput:
        return True


@known_miss("it is silently read as other letters")
@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("mac_roman", "Zoë"),
        ("mac_roman", "Núñez"),
        ("cp1250", "Łukasz"),
        ("cp1250", "Dvořák"),
        ("cp1251", "Ян"),
        ("cp1254", "Ayşe"),
        ("cp1257", "Jānis"),
        ("cp850", "José"),
        ("koi8_r", "Иван"),
        ("big5", "陳小明"),
    ],
)
def test_one_name_with_few_telling_letters(encoding, word):
    text = f"name,count\n{word},3\n"
    assert read_rightly_or_refused(text.encode(encoding), text)


@known_miss("the UTF-8 line is read as Windows-1252")
def test_a_file_that_mixes_two_encodings():
    assert read_rightly_or_refused("José\n".encode() + "Zoë\n".encode("cp1252"), "José\nZoë\n")


@pytest.mark.parametrize(("encoding", "name"), [("cp1251", "Иван"), ("mac_roman", "José"), ("cp1252", "Zoë")])
@pytest.mark.parametrize("added", ["Ada", "Ян", "Šárka", "Æ", "李"])
def test_an_edit_keeps_the_old_names_and_the_new(tmp_path, encoding, name, added):
    folder = HomeFolder(tmp_path)
    folder.household_file.write_bytes(HOUSEHOLD.replace("Jo Park", name).encode(encoding))
    folder.edit_household(lambda text: put(text, ["contacts", 5], {"name": added}))
    assert {name, added} <= {contact.name for contact in folder.household().contacts}


def test_plain_ascii_becomes_utf8():
    assert encoded_like("José", b"Jose") == "José".encode()


@pytest.mark.parametrize("export", ["name,email\nИван,i@example.org\n", "BEGIN:VCARD\nFN:Иван\nEND:VCARD\n"])
def test_contacts_from_a_russian_windows(home, tmp_path, export):
    (tmp_path / "book").write_bytes(export.encode("cp1251"))
    home.session("Dana").people.import_contacts(tmp_path / "book")
    assert home.session().household.contacts[-1].name == "Иван"


def test_what_no_encoding_fits_is_refused_with_the_cause(tmp_path):
    (tmp_path / "household.yaml").write_bytes(HOUSEHOLD.encode("utf-16")[:-1])
    with pytest.raises(BadInput, match=r"household\.yaml .*encoding.* Save it as UTF-8"):
        HomeFolder(tmp_path).household()


def test_an_unreadable_calendar_file_is_named_and_hides_no_other(home, tmp_path):
    (tmp_path / "a.ics").write_bytes(EVENT.format("Урок музыки").encode("cp1251"))
    (tmp_path / "b.ics").write_bytes(EVENT.format("Swim").encode("utf-16")[:-1])
    calendar = CalendarFolder(tmp_path, home.session().household.zone)
    assert calendar.titles(datetime(2026, 3, 1), datetime(2026, 4, 1)) == {"Урок музыки"}
    [problem] = calendar.problems()
    assert "b.ics" in problem and "Save it as UTF-8" in problem


@pytest.mark.parametrize("lead", ["", "a"])
def test_a_long_note_is_not_cut_inside_a_letter(tmp_path, lead):
    (tmp_path / "note").write_bytes((lead + "Иван и 李 " * 30_000).encode())
    assert start_of_text(tmp_path / "note").startswith(lead + "Иван и 李")


@pytest.mark.parametrize("data", [b"milk\0eggs\n", bytes(100), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"])
def test_a_file_with_zeros_is_no_note(tmp_path, data):
    (tmp_path / "note").write_bytes(data)
    assert start_of_text(tmp_path / "note") is None
