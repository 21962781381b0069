"""A person keeps everything through a rename, and whoever takes their old name gets none of it."""

import pytest

from homebase import BadInput, Home, NotAllowed
from homebase.household.parse import parse_household
from homebase.household.renames import renames_between
from homebase.services.backups.restore import restore
from tests.core.test_old_homes import unpacked
from tests.helpers import MONDAY, add_event, add_files, edit_household, notices, propose, write_rules


def on_the_screen(home, old, new, by="Dana"):
    fields = home.session().household.known(old).model_dump() | {"name": new}
    home.session(by).people.save(fields, replacing=old)


def by_hand(home, old, new, by="Dana"):
    edit_household(home, f"name: {old},", f"name: {new},")
    if not home.session().demo:
        assert home.session().people.unsigned() == [f"{old} is renamed {new}"]
        assert home.session(by).people.sign() == [f"{old} is renamed {new}"]


def swap(home, one, other, by="Dana"):
    for old, new in ((one, "Zed"), (other, one), ("Zed", other)):
        on_the_screen(home, old, new, by)


@pytest.fixture(params=["screen", "signed edit", "demo edit"])
def way(request, make_home):
    home = make_home(demo=request.param == "demo edit")
    if not home.session().demo:
        home.pins.start({"Dana": "1111", "Sam": "2222", "Mia": "3333", "Leo": "4444"})
    return home, on_the_screen if request.param == "screen" else by_hand


@pytest.fixture
def family(make_home):
    home = make_home(demo=False)
    home.pins.start({"Dana": "1111", "Sam": "2222", "Mia": "3333", "Leo": "4444"})
    return home


def signed(home, *rules):
    write_rules(home, *rules)
    home.session("Dana").rules.sign()


def bodies(home, name):
    return {message.body for message in home.session(name).look().messages()}


def own_words(home, name):
    return {entry.words for entry in home.log.entries(name)}


def verdict(home, name, action="message.send", **args):
    return home.check(action, name, args or {"to": ["Dana"]}).verdict


def test_a_child_keeps_her_things(way):
    home, rename = way
    propose(home, "message.send", "Sam", to=["Mia"], body="Well done")
    propose(home, "message.draft", "Mia", to=["Priya"], body="Dear Priya")
    [added] = home.ask("add glitter to the shopping list", by="Mia").steps
    rename(home, "Mia", "Amelia")

    look = home.session("Amelia").look()
    assert [(task.title, task.assignee) for task in look.tasks()] == [("Feed Biscuit", "Amelia")]
    assert bodies(home, "Amelia") == {"Well done", "Dear Priya"}
    assert [message.to for message in home.session("Sam").look().messages()] == [("Amelia",)]
    assert "add glitter to the shopping list" in own_words(home, "Amelia")
    assert "add glitter to the shopping list" not in own_words(home, "Leo")
    assert added.id in {entry.step for entry in home.log.entries("Dana", person="Amelia")}
    assert home.undo(added.id, "Amelia").outcome == "undone"
    assert home.session().people.unsigned() == home.session().unknown_names() == []
    assert home.session().log.first_break() is None


def test_a_secret_stays_secret(way):
    home, rename = way
    home.ask("add a telescope to the shopping list, don't let Mia see it", by="Dana")
    rename(home, "Mia", "Amelia")
    assert [item.name for item in home.session("Amelia").look().shopping()] == ["rice"]
    assert "telescope" not in str(home.log.entries("Amelia"))
    assert len(home.session("Leo").look().shopping()) == 2


def test_rules_go_on_binding_and_asking_the_same_people(way):
    home, rename = way
    signed(home, "Mia can't text anyone.", "Ask Sam before booking anything.", "Leo can't read Mia's folder.")
    add_files(home, "mia/diary.txt")
    rename(home, "Mia", "Amelia")
    rename(home, "Sam", "Samuel")

    assert (verdict(home, "Amelia"), verdict(home, "Leo")) == ("refuse", "do")
    step = propose(home, "calendar.add", "Dana", title="Vet", start="2026-03-05T15:00")
    assert step.approvers == ["Samuel"]
    assert verdict(home, "Leo", "file.read", path="mia/diary.txt") == "refuse"
    assert home.session().rules.texts()["policies/rules.md"].splitlines() == [
        "- Amelia can't text anyone.",
        "- Ask Samuel before booking anything.",
        "- Leo can't read Mia's folder.",
    ]
    assert home.session().rules.notice() is None
    assert home.session().rules.signed().by == "Dana"


@pytest.mark.parametrize("name", ["Will", "May", "Mia Rose", "J.J.", "Anne-Marie", "O'Hara", "Zoë", "MIA"])
def test_no_choice_of_name_sheds_a_rule(family, name):
    signed(family, "mia may not text anyone.", "Leo will not add to the shopping list.")
    on_the_screen(family, "Mia", name)
    assert (verdict(family, name), verdict(family, "Leo")) == ("refuse", "do")
    on_the_screen(family, name, "Amelia")
    assert (verdict(family, "Amelia"), verdict(family, "Leo")) == ("refuse", "do")
    assert verdict(family, "Leo", "shopping.add", item="gum") == "refuse"


def test_a_rename_signs_no_edit_of_the_rules(family):
    signed(family, "Mia can't text anyone.")
    write_rules(family, "Mia can't order anything.")
    on_the_screen(family, "Mia", "Amelia")
    assert verdict(family, "Amelia") == "refuse"
    assert family.session().rules.trailing()


def test_what_waits_keeps_its_place_and_its_yeses(way, clock):
    home, rename = way
    signed(home, "Sleepovers need a yes from both parents.")
    sleepover = propose(
        home, "calendar.add", "Mia", title="Sleepover", start="2026-03-06T18:00", people=["Mia"]
    )
    later = propose(home, "message.send", "Mia", to=["Priya", "Sam"], body="Mia here", at="2026-03-02T15:00")
    home.approve(sleepover.id, "Sam")
    assert home.approve(later.id, "Sam").outcome == "scheduled"
    for old, new in (("Mia", "Amelia"), ("Sam", "Samuel"), ("Priya", "Priya Rao")):
        rename(home, old, new)

    assert home.approve(sleepover.id, "Dana").outcome == "done"
    clock.skip(hours=5)
    home.advance()
    assert home._gate.steps.get(later.id).outcome == "done"
    assert "Mia here" in bodies(home, "Samuel")


def test_an_adult_keeps_pin_token_trust_and_relations(family):
    _, token = family.session("Sam").assistants.issue("Sam", "speaker")
    family.session("Sam").memories.remember("late", "22:00-08:00", "I regret late texts.")
    for number in range(3):
        family.approve(
            propose(family, "message.send", "Sam", to=["Tom"], body=str(number)).id, "Dana", trust=True
        )
    on_the_screen(family, "Sam", "Samuel", by="Sam")
    on_the_screen(family, "Tom", "Thomas")

    family.pins.verify("Samuel", "2222")
    assert family.session().assistants.holder(token).person == "Samuel"
    assert [memory.person for memory in family.session("Samuel").memories.listed()] == ["Samuel"]
    assert verdict(family, "Samuel", to=["Thomas"]) == "do"
    assert family.session().household.member("Dana").relations == {"husband": "Samuel", "brother": "Thomas"}


def test_a_new_address_still_ends_trust_when_it_comes_with_a_new_name(family):
    for number in range(3):
        family.approve(
            propose(family, "message.send", "Sam", to=["Tom"], body=str(number)).id, "Dana", trust=True
        )
    family.session("Dana").people.save({"name": "Thomas", "email": "other@example.org"}, replacing="Tom")
    assert verdict(family, "Sam", to=["Thomas"]) == "ask"


def test_routines_and_conversations_carry_on(family, clock):
    [step] = family.ask("every day at 3pm tell Mia to take the bus", by="Sam").steps
    family.approve(step.id, "Dana")
    asked = family.ask("text Dad", by="Mia")
    assert asked.question
    swap(family, "Mia", "Leo")
    on_the_screen(family, "Sam", "Samuel")

    family.ask("I'm home", by="Leo", conversation=asked.conversation)
    assert [
        (m.sender, m.body) for m in family.session("Samuel").look().messages() if m.sender != "Homebase"
    ] == [("Leo", "I'm home")]
    clock.skip(hours=5)
    family.tick()
    assert [("bus" in str(bodies(family, name))) for name in ("Leo", "Mia")] == [True, False]


def test_a_reminder_is_not_given_twice(family, clock):
    propose(family, "task.add", "Dana", title="Practise", assignee="Mia", due="2026-03-02T11:00")
    clock.skip(hours=1)
    family.tick()
    on_the_screen(family, "Mia", "Amelia")
    clock.skip(minutes=2)
    family.tick()
    assert len([notice for notice in notices(family, "Amelia") if "Practise" in notice]) == 1


def test_her_events_are_still_hers(way, clock):
    home, rename = way
    signed(home, "Leo can't see Mia's events.")
    add_event(home, "Mia therapy", "2026-03-02T11:00")
    checkup = add_event(home, "Checkup", "2026-03-02T11:05", people=["Mia"])
    rename(home, "Mia", "Amelia")

    assert home.agenda(MONDAY, by="Leo") == []
    clock.skip(minutes=40)
    home.tick()
    assert all(title in str(notices(home, "Amelia")) for title in ("therapy", "Checkup"))
    assert home.undo(checkup.id, "Dana").outcome == "failed"  # her new name is in its file, which is an edit
    assert "Checkup" in [event.title for event in home.agenda(MONDAY, by="Dana")]


def test_a_newcomer_gets_nothing_with_a_name_that_a_rename_freed(family):
    signed(family, "Mia can't text anyone.")
    propose(family, "message.send", "Sam", to=["Mia"], body="Well done")
    family.ask("add glitter to the shopping list", by="Mia")
    add_event(family, "Checkup", "2026-03-02T11:00", people=["Mia"])
    on_the_screen(family, "Mia", "Amelia")
    family.session("Dana").people.save({"name": "Mia", "role": "child"})

    assert not family.pins.has("Mia")
    family.session("Dana").pins.set("Mia", "5555")
    assert (bodies(family, "Mia"), bodies(family, "Amelia")) == (set(), {"Well done"})
    assert ["glitter" in str(own_words(family, name)) for name in ("Mia", "Amelia")] == [False, True]
    assert (verdict(family, "Mia"), verdict(family, "Amelia")) == ("do", "refuse")
    assert [guest.name for guest in family.agenda(MONDAY, by="Dana")[0].attendees] == ["Dana", "Amelia"]


@pytest.mark.parametrize("comer", ["added", "renamed"])
def test_nor_with_the_name_of_someone_who_left(family, comer):
    propose(family, "message.send", "Sam", to=["Mia"], body="Well done")
    family.ask("add glitter to the shopping list", by="Mia")
    family.session("Dana").people.remove("Mia")
    if comer == "added":
        family.session("Dana").people.save({"name": "Mia", "role": "child"})
    else:
        on_the_screen(family, "Leo", "Mia")

    assert bodies(family, "Mia") == set()
    assert "glitter" not in str(own_words(family, "Mia"))
    assert [task.assignee for task in family.session("Dana").look().tasks()] == ["Mia (left)"]


def test_adults_hear_which_rules_pass_to_a_namesake(family):
    signed(family, "Mia can't text anyone.", "Leo can't order anything.")
    family.session("Dana").people.remove("Mia")
    family.session("Dana").people.save({"name": "Mia", "role": "child"})
    [notice] = notices(family, "Sam")
    assert "“Mia can't text anyone.”" in notice
    assert verdict(family, "Mia") == "refuse"


def test_a_released_home_follows_a_rename(tmp_path, clock):
    home = Home(unpacked("008_indexes", tmp_path), clock=clock)
    adult = home.session().household.adults[0]

    def holdings(name):
        entries = home.log.entries(name, person=name)
        return [message.id for message in home.session(name).look().messages()], [
            entry.id for entry in entries
        ]

    before = holdings(adult)
    on_the_screen(home, adult, "Xenia", by=adult)
    after = holdings("Xenia")
    assert all(old and set(old) <= set(new) for old, new in zip(before, after, strict=True))
    assert home.session().rules.notice() is None and home.session().log.first_break() is None


def test_someone_who_comes_back_with_their_address_has_their_messages(family):
    propose(family, "message.send", "Dana", to=["Sam"], body="Welcome")
    family.session("Dana").people.remove("Sam")
    family.session("Dana").people.save({"name": "Sam", "role": "adult", "email": "sam@example.org"})
    assert bodies(family, "Sam") == {"Welcome"}


def test_names_swapped_in_one_edit(family):
    signed(family, "Ask Sam before booking anything.")
    propose(family, "message.send", "Mia", to=["Sam"], body="For dad")
    for old, new in (("Dana", "Zed"), ("Sam", "Dana"), ("Zed", "Sam")):
        edit_household(family, f"name: {old},", f"name: {new},")
    assert set(family.session("Dana").people.sign()) >= {"Dana is renamed Sam", "Sam is renamed Dana"}

    family.pins.verify("Dana", "2222")
    assert (bodies(family, "Dana"), bodies(family, "Sam")) == ({"For dad"}, set())
    assert family.check("calendar.add", "Mia", {"title": "Vet"}).pending[0].approvers == ("Dana",)
    assert family.session().household.member("Sam").relations["husband"] == "Dana"


def people(*entries):
    lines = [f"  - {{name: {entry}{'' if 'role' in entry else ', role: child'}}}" for entry in entries]
    return parse_household("\n".join(["timezone: UTC", "people:", "  - {name: Dana, role: adult}", *lines]))


@pytest.mark.parametrize(
    ("entries", "renamed"),
    [
        (["Amelia", "Leonard", "Nora"], {"Mia": "Amelia", "Leo": "Leonard"}),
        (["Zoe", "Max", "Nora"], {"Mia": "Zoe", "Leo": "Max"}),
        (["Nora", "Leonard", "Amelia"], {"Mia": "Amelia", "Leo": "Leonard"}),
        (["Amelia", "Nora", "Leo"], {"Mia": "Amelia"}),
        (["Leo", "Nora", "Zoe"], {"Mia": "Zoe"}),
        (["MIA", "Leo", "Nora"], {"Mia": "MIA"}),
        (["Zoe, aliases: [mia]", "Leo", "Nora"], {"Mia": "Zoe"}),
        (["Amelia", "Leo", "Nora", "Mia"], {"Mia": "Amelia"}),
        (["Amelia", "Mia", "Nora"], {"Mia": "Amelia", "Leo": "Mia"}),
        (["Leo", "Mia", "Nora"], {}),
        (["Mila", "Mia", "Leo", "Nora"], {}),
        (["Leo", "Nora", "Amelia, role: adult"], {}),
        (["Leo", "Nora", "Zoe, email: zoe@example.org"], {}),
    ],
)
def test_a_hand_edit_is_read_as_a_family_means_it(entries, renamed):
    assert renames_between(people("Mia", "Leo", "Nora"), people(*entries)) == renamed


def test_another_address_is_another_person(family):
    edit_household(family, "Jo Park, aliases: [piano teacher], email: park@", "Jo Parr, email: parr@")
    assert [change.split(" (")[0] for change in family.session().people.unsigned()] == [
        "Jo Park is removed",
        "Jo Parr is added",
    ]


def test_an_unsigned_rename_changes_nothing(family):
    edit_household(family, "name: Mia,", "name: Amelia,")
    family.advance()
    assert "sign the removal first" in family.session().people.rename_caution()
    assert [task.assignee for task in family.session("Mia").look().tasks()] == ["Mia"]
    with pytest.raises(BadInput):
        family.session("Amelia").look()


def test_a_contact_keeps_her_own_way_of_being_reached(family, monkeypatch):
    import keyring

    vault = {}
    monkeypatch.setattr(keyring, "set_password", lambda _, entry, secret: vault.update({entry: secret}))
    monkeypatch.setattr(keyring, "get_password", lambda _, entry: vault.get(entry))
    family.session("Dana").connections.put("apprise", "Tom", {}, "first")
    on_the_screen(family, "Tom", "Thomas")
    family.session("Dana").people.save({"name": "Tom"})
    family.session("Dana").connections.put("apprise", "Tom", {}, "second")
    assert [family.session().connections.get("apprise", name).secret() for name in ("Thomas", "Tom")] == [
        "first",
        "second",
    ]


def test_restoring_a_backup_from_before_a_rename(family, clock):
    propose(family, "message.send", "Sam", to=["Mia"], body="Well done")
    backup = family.session("Dana").backups.make(None).file
    swap(family, "Mia", "Leo")
    on_the_screen(family, "Dana", "Dee")
    family.session("Dee").pins.set("Leo", "5555")
    add_files(family, "telescope.txt")
    with_the_file = family.session("Dee").backups.make(None).file
    family.ask("keep the telescope file secret from Leo", by="Dee")

    restored = restore(family.folder, backup, "Dee", lambda name: "1111")
    home = Home(family.folder.root, clock=clock)
    assert "household" not in " ".join(restored.notes)
    assert bodies(home, "Mia") == {"Well done"}
    for name, pin in (("Dana", "1111"), ("Mia", "5555"), ("Leo", "4444")):
        home.pins.verify(name, pin)
    add_files(home, "telescope.txt")
    assert [len(home.session(name).look().files()) for name in ("Mia", "Leo")] == [0, 1]

    restore(family.folder, with_the_file, "Dana", lambda name: "1111")
    home = Home(family.folder.root, clock=clock)
    home.pins.verify("Leo", "5555")
    with pytest.raises(NotAllowed):
        home.pins.verify("Mia", "5555")
    assert [len(home.session(name).look().files()) for name in ("Leo", "Mia")] == [0, 1]


def test_a_swap_is_remembered_when_the_database_is_lost(family, clock):
    add_files(family, "telescope.txt")
    backup = family.session("Dana").backups.make(None).file
    swap(family, "Mia", "Leo")
    family.ask("keep the telescope file secret from Leo", by="Dana")
    family._gate.context.store.db.close()
    family.folder.database.write_bytes(b"damaged" * 1000)

    restore(family.folder, backup, "Dana", lambda name: "1111")
    home = Home(family.folder.root, clock=clock)
    assert [len(home.session(name).look().files()) for name in ("Mia", "Leo")] == [0, 1]


def test_a_routine_that_still_waits_follows_a_swap(family):
    [step] = family.ask("every day at 3pm tell Mia to take the bus", by="Sam").steps
    swap(family, "Mia", "Leo")
    assert family.approve(step.id, "Dana").outcome == "done"
    assert family._gate.steps.get(step.id).args["request"] == "tell Leo to take the bus"


def test_her_folder_is_still_hers_when_the_old_name_is_kept_as_an_alias(family):
    signed(family, "Leo can't read Mia's folder.")
    family.session("Dana").people.save(
        {"name": "Amelia", "role": "child", "aliases": ["Mia"]}, replacing="Mia"
    )
    paths = ("mia/diary.txt", "amelia/diary.txt", "leo/diary.txt")
    assert [verdict(family, "Leo", "file.read", path=path) for path in paths] == ["refuse", "refuse", "do"]


def test_an_approvers_name_with_no_apostrophe_does_not_lose_its_rule(family):
    signed(family, "Adding events needs Sams approval.")
    on_the_screen(family, "Sam", "Xavier")
    assert family.check("calendar.add", "Dana", {"title": "Vet"}).pending[0].approvers == ("Xavier",)


def test_a_rules_file_keeps_its_encoding_where_it_can(family):
    path = family.folder.policies / "rules.md"
    path.write_bytes("- Mia can’t text anyone.\r\n".encode("cp1252"))
    family.session("Dana").rules.sign()
    on_the_screen(family, "Mia", "Zoë")
    assert path.read_bytes() == "- Zoë can’t text anyone.\r\n".encode("cp1252")
    on_the_screen(family, "Zoë", "Мия")
    assert verdict(family, "Мия") == "refuse" and family.session().rules.notice() is None
