"""Contacts, as phones and mail programs export them."""

import json

import pytest
from typer.testing import CliRunner

from homebase.cli import app
from homebase.common.errors import BadInput, HomebaseError, NotAllowed
from homebase.connectors.imports.report import MOST_BYTES, MOST_ENTRIES
from homebase.services.identity.people_editor import PeopleEditor
from tests.conftest import HOUSEHOLD
from tests.helpers import write_rules

IPHONE = """\
BEGIN:VCARD
VERSION:3.0
PRODID:-//Apple Inc.//iPhone OS 17.4//EN
N:Müller;Zoë;;;
FN:Zoë Müller
NICKNAME:Zo
item1.EMAIL;type=INTERNET:work@example.org
item2.EMAIL;type=INTERNET;type=pref:zoe@exam
 ple.org
item2.X-ABLabel:_$!<Other>!$_
TEL;type=HOME;type=VOICE;type=pref:(555) 555-0100
TEL;type=CELL;type=VOICE:\u202a+1 (555) 555\u20110101\u202c
PHOTO;ENCODING=b;TYPE=JPEG:/9j/4AAQSkZJRgABAQ
 not+base64!
END:VCARD
"""
ANDROID = """\
BEGIN:VCARD
VERSION:2.1
N;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=4D=C3=BC=6C=6C=65=72;=5A=6F=C3=
=AB;;;
TEL;WORK;FAX:555-555-0199
TEL;CELL:+1 (555) 555-0101
EMAIL;HOME:zoe@example.org
PHOTO;ENCODING=BASE64;JPEG:/9j/4AAQ
 SkZJRg==

END:VCARD
"""
VERSION_4 = """\
begin:vcard
version:4.0
fn:Zoë Müller
email;pref=2:old@example.org
email;pref=1:mailto:zoe@example.org
tel;value=uri;type="voice,cell":tel:+1%20(555)%20555-0101;ext=12
photo:data:image/png;base64,iVBORw0
end:vcard"""
GOOGLE = """\
First Name,Middle Name,Last Name,Organization Name,Notes,E-mail 1 - Label,E-mail 1 - Value,\
Phone 1 - Label,Phone 1 - Value,Phone 2 - Label,Phone 2 - Value
Zoë,,Müller,Acme,"two
lines",* Home,zoe@example.org ::: z@example.org,Home,555-555-0100,Mobile,+1 (555) 555-0101
"""
OUTLOOK = """\
"Title","First Name","Last Name","Business Fax","Home Phone","Mobile Phone","E-mail Address","E-mail Type",\
"E-mail Display Name"
"","Zoë","Müller","555-555-0199","555-555-0100","+1 (555) 555-0101","zoe@example.org","SMTP","Zoë (z)"
"""
BY_HAND = """\
sep=;
Contacts;;;

VORNAME;Name;E-Mail;Handy
Zoë ;Müller;Zoë <zoe@example.org>;'+1 (555) 555-0101
;;;
"""


def card(*lines):
    return "\n".join(["BEGIN:VCARD", "VERSION:3.0", *lines, "END:VCARD", ""])


@pytest.fixture
def bring(home, tmp_path):
    def imported(content, into=home, by="Dana", **options):
        file = tmp_path / "book"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return into.session(by).people.import_contacts(file, **options)

    return imported


@pytest.mark.parametrize("export", [IPHONE, ANDROID, VERSION_4, GOOGLE, OUTLOOK, BY_HAND])
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_every_export_gives_the_same_contact(home, bring, export, encoding, newline):
    assert bring(export.replace("\n", newline).encode(encoding)).as_json() == {"imported": 1}
    zoe = home.session().household.contacts[-1]
    assert (zoe.name, zoe.email, zoe.phone) == ("Zoë Müller", "zoe@example.org", "+1 (555) 555-0101")


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (OUTLOOK.encode("cp1252"), "Zoë Müller"),
        (card("FN:Zoë").encode("cp1252"), "Zoë"),
        (card("FN;CHARSET=ISO-8859-2:Łucja").encode("iso-8859-2"), "Łucja"),
        (card("FN;CHARSET=windows-1251;quoted-printable:=CE=EB=FF"), "Оля"),
        (card("FN;CHARSET=unheard-of:Zoë"), "Zoë"),
        (card("FN:Zoë").encode().replace(b"\xc3", b"\xc3\r\n "), "Zoë"),
        (card("N:;;;;", "FN:", r"ORG:Smith\, Jones & Co;Billing"), "Smith, Jones & Co"),
        ("Last name\tFirst name\tEmail\nNo\t\tn@example.org", "No"),
        (
            card("FN:[@click=x]}\\n- {name: Eve\\, role: adult} #\x1b[2J"),
            "[@click=x]} - {name: Eve, role: adult} #",
        ),
    ],
)
def test_names_arrive_as_text(home, bring, content, name):
    bring(content)
    assert home.session().household.contacts[-1].name == name and home.session().household.adults == (
        "Dana",
        "Sam",
    )


def test_it_is_signed_logged_and_changes_nothing_when_repeated(real_home, bring):
    file = real_home.folder.household_file
    before = file.read_text()
    assert bring(IPHONE, real_home, dry_run=True).as_json() == {"imported": 1} and file.read_text() == before
    bring(IPHONE, real_home)
    added = '  - {name: Zoë Müller, aliases: [Zo], email: zoe@example.org, phone: "+1 (555) 555-0101"}\n'
    assert file.read_text().replace(added, "") == before and real_home.session().household.known("Zoë Müller")
    entries, saved = real_home.log.entries("Dana"), file.stat().st_ino
    assert entries[-1].decided_by == "Dana" and "Zoë Müller is added" in entries[-1].summary
    assert bring(ANDROID, real_home).headline() == "Imported 0 contacts, 1 already here."
    assert (real_home.log.entries("Dana"), file.stat().st_ino) == (entries, saved)


@pytest.mark.parametrize("by", ["Mia", None])
def test_it_takes_an_adult(bring, by):
    with pytest.raises(NotAllowed):
        bring(IPHONE, by=by, dry_run=True)


def test_it_does_not_sign_an_edit_that_someone_else_made(real_home, bring):
    file = real_home.folder.household_file
    file.write_text(file.read_text().replace("Mia, role: child", "Mia, role: adult"))
    with pytest.raises(HomebaseError, match="unsigned changes"):
        bring(IPHONE, real_home)


def test_an_import_that_dies_before_its_signature_leaves_nothing(real_home, bring, monkeypatch):
    def die(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(PeopleEditor, "_void", die)
    with pytest.raises(KeyboardInterrupt):
        bring(IPHONE, real_home)
    assert (
        real_home.session().household.known("Zoë Müller") is None
        and not real_home.session().people.unsigned()
    )


def test_blanks_are_filled_but_nobody_is_replaced(home, bring):
    report = bring(
        "name,email,phone,role,nickname\n"
        "Priya Shah,PRIYA@example.org,555-0102,,\n"
        "Raj Shah,priya@example.org,,adult,dad\n"
        "tom,other@example.org,555-0103,,\n"
        "Mia,mia@example.org,,adult,\n"
        "Mum,,555-0104,,\n"
        "Bad,nowhere,5.55E+09,,\n"
        "Half,nowhere,555-0105,,\n"
        ",who@example.org,,,\n"
        "Raj Shah,raj@example.org,,,\n"
    )
    assert report.added == ["Raj Shah (priya@example.org)", "Half (555-0105)"]
    assert report.updated == ["Priya (priya@example.org, 555-0102, “gymnastics carpool”)"]
    causes = [
        "has the email",
        "in the household",
        "means Dana",
        "valid",
        "only that",
        "no name",
        "has the email",
    ]
    for line, (cause, skipped) in enumerate(zip(causes, report.skipped, strict=True), start=4):
        assert skipped.startswith(f"book, line {line}: ") and cause in skipped
    known = home.session().household.known
    assert (known("Priya").phone, known("Tom").phone, known("Mia").email) == ("555-0102", None, None)
    assert home.session().household.adults == ("Dana", "Sam")


def test_no_name_changes_what_a_rule_means(home, bring):
    write_rules(home, "Leo may not order coffee.", "No events on Sundays.")
    report = bring("name,phone\nCoffee Shop,555-0100\nMay Chen,555-0101\nLeo Park,555-0102\nAda May,555-0103")
    assert (
        "“Coffee Shop” would change how the rule" in report.skipped[0]
        and home.session().rules.check().understood
    )
    assert home.session().household.known("Leo Park") and home.session().household.known("May Chen")


def test_a_footnote_is_not_a_contact(bring):
    report = bring("name,email\nGreat-aunt Flo,\nUpdated 3 May,\n")
    assert report.added == ["Great-aunt Flo"] and "line 3" in report.skipped[0]


def test_a_bad_card_costs_only_itself(bring):
    cut = "BEGIN:VCARD\nFN:Cut\n"
    report = bring(cut + card("KIND:group", "FN:Team") + card('TEL;"x:1') + card("stray", "FN:Ada") + cut)
    assert report.added == ["Ada"]
    assert [skipped.split(":")[0] for skipped in report.skipped] == [f"book, line {n}" for n in (1, 3, 8, 17)]


@pytest.mark.parametrize(
    "section",
    [
        "",
        "contacts:  # ours\n",
        "contacts: []  # ours\n",
        "contacts: [{name: Ada}]  # ours\n",
        "contacts:\n- name: Ada  # ours\n  email:\n# more\n",
    ],
)
def test_any_layout_keeps_its_comments(make_home, bring, section):
    start = HOUSEHOLD.partition("contacts:")[0]
    home = make_home(f"{start}{section}shopping: [rice]", name="other")
    bring("name,phone,email\nAda,555-0100,a@example.org\nBo,555-0101,\nCy,555-0102,", home)
    assert [one.phone for one in home.session().household.contacts] == ["555-0100", "555-0101", "555-0102"]
    assert home.folder.household_text().count("#") == (start + section).count("#")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "is empty"),
        (lambda: b"PK\x03\x04", "workbook"),
        (lambda: "Ada,a@example.org", "no header"),
        (lambda: "name,count\nrice,3", "no column of email"),
        (lambda: 'name,email\nBo,\n"Ada,a@example.org\nCy,', "line 3: a quotation mark"),
        (lambda: "name,email\n" + "Ada,\n" * (MOST_ENTRIES + 1), "5,000 rows"),
        (lambda: card("FN:Ada") * (MOST_ENTRIES + 1), "5,000 cards"),
        (lambda: b"x" * (MOST_BYTES + 1), "50 MB"),
    ],
)
def test_a_file_that_cannot_be_used_changes_nothing(home, bring, content, cause):
    with pytest.raises(BadInput, match=cause):
        bring(content())
    assert home.folder.household_text() == HOUSEHOLD


def test_the_command(home, tmp_path):
    file = tmp_path / "phone.vcf"
    file.write_text(IPHONE, encoding="utf-8")
    words = ["people", "import", str(file), "--home", str(home.folder.root)]
    assert "Would import 1 contact" in CliRunner().invoke(app, [*words, "--dry-run"]).stdout
    assert json.loads(CliRunner().invoke(app, [*words, "--json"]).stdout) == {"imported": 1}
