"""Reading and editing household.yaml, and knowing who is who."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from homebase import BadInput, Home, HomebaseError, NotAllowed
from homebase.common.text import one_line
from homebase.household.names import candidates
from homebase.household.parse import parse_household
from homebase.household.yaml_edit import put
from tests.conftest import HOUSEHOLD
from tests.helpers import edit_household, propose, write_rules

SMALLEST = "timezone: UTC\npeople:\n  - {name: Jo, role: adult}\n"


@pytest.mark.parametrize("text", ["16:00", "08:15", "1:30:15", "0123", "1_000", "2026-03-02", "1e3", "0x1F"])
def test_unquoted_times_and_numbers_stay_text(text):
    assert parse_household(f"{SMALLEST}settings:\n  pickup: {text}\n").settings == {"pickup": text}


@pytest.mark.parametrize("word", ["no", "No", "yes", "off", "on", "n", "true"])
def test_unquoted_yes_and_no_stay_text(word):
    household = parse_household(
        f"{SMALLEST}pets: [{word}]\nshopping: [{word}]\nsettings:\n  replies: [ok, {word}, later]\n"
    )
    assert household.settings["replies"] == [
        "ok",
        word,
        "later",
    ] and household.pets == household.shopping == (word,)


@pytest.mark.parametrize(
    ("old", "new", "line", "word"),
    [
        ("America/Chicago", "America/Springfield", 3, "Springfield"),
        ("name: Mia, role: child", "name: Mia, role: kid", 8, "kid"),
        ("name: Mia, role: child", "name: Mia, rol: child", 8, "rol"),
        ("name: Leo", "name: mia", 9, "mia"),
        ("count: 14", "count: lots", 18, "lots"),
        ("tom@example.org", "tom at home", 13, "tom at home"),
        ("currency: USD", "currency: USD\ncurrency: EUR", 5, "currency"),
        ("pets: [Biscuit]", "pets: [Biscuit", 11, "bracket"),
        ("pets: [Biscuit]", "pets: &a [Biscuit]\nmore: *a", 11, "aliases"),
        ("  briefing_time", "\tbriefing_time", 25, "tab"),
        ('"16:00"', "teatime", 25, "teatime"),
    ],
)
def test_a_broken_file_names_its_line_and_word_and_creates_nothing(tmp_path, old, new, line, word):
    (tmp_path / "household.yaml").write_text(HOUSEHOLD.replace(old, new))
    with pytest.raises(BadInput, match=rf"household.yaml, line {line}: .*{word}"):
        Home(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["household.yaml"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_opens_as_any_editor_saves_it(tmp_path, encoding):
    (tmp_path / "household.yaml").write_bytes(
        SMALLEST.replace("Jo", "Zoë").replace("\n", "\r\n").encode(encoding)
    )
    assert Home(tmp_path).session().member("zoe") == "Zoë"


def test_setting_a_value_changes_nothing_else_in_the_file(home):
    home.session("Dana").by_hand("config.set", {"key": "quiet_hours", "value": "21:00-7:00"})
    assert home.folder.household_file.read_text() == HOUSEHOLD.replace("22:00-08:00", "21:00-07:00")


@pytest.mark.parametrize("key", ["people", "demo", "timezone", "people.0.role", "a: b"])
def test_config_set_reaches_only_settings(home, key):
    assert home.session("Dana").by_hand("config.set", {"key": key, "value": "x"}).outcome == "refused"
    assert home.folder.household_file.read_text() == HOUSEHOLD


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    value=st.text(min_size=1).map(one_line).filter(bool),
    layout=st.sampled_from(
        ["", "settings:\n", "settings: {}\n", "settings: {a: b}", "settings:\n    a: |\n      b\n# end\n"]
    ),
    newline=st.sampled_from(["\n", "\r\n"]),
)
def test_any_text_can_be_set_in_any_layout(value, layout, newline):
    text = f"# ours\n{SMALLEST}{layout}".replace("\n", newline)
    edited = put(text, ["settings", "motto"], value)
    assert parse_household(edited).settings == parse_household(text).settings | {"motto": value}
    assert edited.count("# ours") >= 1 and ("# end" in edited or "# end" not in text)


@pytest.mark.parametrize(
    ("words", "speaker", "names"),
    [
        ("my wife", "Sam", ["Dana"]),
        ("my partner", "Dana", ["Sam"]),
        ("my brother", "Dana", ["Tom"]),
        ("my brother", "Sam", []),
        ("mum", "Mia", ["Dana"]),
        ("my mom", "Mia", ["Dana"]),
        ("my mom", "Sam", []),
        ("Leo's mom", "Sam", []),
        ("the carpool", "Sam", ["Priya"]),
        ("Jo", "Sam", ["Jo Park", "Jo Reyes"]),
        ("grandam", "Mia", ["Ruth"]),
        ("Tim", "Sam", []),
    ],
)
def test_who_a_word_means(words, speaker, names):
    assert candidates(parse_household(HOUSEHOLD), words, speaker) == names


def test_edits_to_people_await_a_signature(real_home):
    edit_household(real_home, "name: Mia, role: child", "name: Mia, role: adult")
    step = propose(real_home, "calendar.add", "Mia", title="Party", start="2026-03-05T15:00")
    assert (
        real_home.approve(step.id, "Mia").declined
        and "child → adult" in real_home.session().people.unsigned()[0]
    )
    with pytest.raises(NotAllowed):
        real_home.session("Mia").people.sign()
    with pytest.raises(HomebaseError, match="unsigned"):
        real_home.session("Dana").people.save({"name": "Harold"})
    real_home.session("Dana").people.sign()
    assert "Mia" in real_home.session().household.adults and real_home.session().people.unsigned() == []


def test_a_real_home_cannot_be_turned_into_a_demo(real_home):
    edit_household(real_home, "timezone:", "demo: true\ntimezone:")
    assert Home(real_home.folder.root).pins.needed("Dana")


def test_saving_and_removing_people_keeps_the_rest_of_the_file(real_home):
    before = real_home.folder.household_file.read_text()
    real_home.session("Dana").people.save({"name": "Harold: no", "email": "h@example.org", "aliases": ["no"]})
    real_home.session("Dana").people.save({"name": "Harold", "phone": "+15555550100"}, replacing="Harold: no")
    assert real_home.session().household.known("Harold").email is None
    real_home.session("Dana").people.remove("Harold")
    assert real_home.folder.household_file.read_text() == before


def test_rules_in_a_real_home_wait_for_a_signature_and_rehearse_first(real_home):
    for item in ("milk", "eggs"):
        propose(real_home, "shopping.add", "Mia", item=item)
    write_rules(real_home, "The kids need Sam's approval to add to the shopping list.")
    assert (
        real_home.check("shopping.add", "Mia").verdict == "do"
        and "signs" in real_home.session().rules.notice()
    )
    assert real_home.session().rules.rehearse() == ["Last month this would have asked Sam 2 times."]
    with pytest.raises(NotAllowed):
        real_home.session("Mia").rules.sign()
    signed = real_home.session("Dana").rules.sign()
    assert (
        real_home.check("shopping.add", "Mia").verdict == "ask" and real_home.session().rules.notice() is None
    )
    assert signed.version in real_home.log.entries("Dana", kind="rules")[-1].summary
    (real_home.folder.policies / "rules.md").unlink()
    assert real_home.check("shopping.add", "Mia").verdict == "ask"


def test_the_last_good_rules_outlast_a_sentence_that_is_not_understood(home):
    write_rules(home, "No purchases on Mondays.")
    assert home.check("purchase.order", "Sam").verdict == "refuse"
    write_rules(home, "Be sensible about stuff.", understood=False)
    assert (
        home.check("purchase.order", "Sam").verdict == "refuse"
        and "last good" in home.session().rules.notice()
    )
    with pytest.raises(BadInput, match="line 1"):
        home.session("Dana").rules.sign()


def test_pins_slow_down_guessing(real_home):
    real_home.pins.verify("Dana", "1111")
    real_home.pins.verify("Mia", "")
    for guess in ("2222", "", "0000", "1234", "111"):
        with pytest.raises(NotAllowed, match="not Dana"):
            real_home.pins.verify("Dana", guess)
    with pytest.raises(NotAllowed, match="Too many"):
        real_home.pins.verify("Dana", "1111")
    real_home.session("Sam").pins.set("Dana", "4321")
    real_home.pins.verify("Dana", "4321")


def test_the_recovery_code_works_once(make_home):
    home = make_home(demo=False)
    code = home.pins.start({"Dana": "1111"})
    with pytest.raises(NotAllowed):
        home.pins.start({"Dana": "0000"})
    assert home.pins.recover("Dana", "9999", code.lower()) != code
    home.pins.verify("Dana", "9999")
    with pytest.raises(NotAllowed):
        home.pins.recover("Dana", "0000", code)
