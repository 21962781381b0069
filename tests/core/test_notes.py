"""Family facts: what is quoted, to whom, and who may change it."""

import pytest

from tests.helpers import add_event, add_files, edit_household, propose, resolved, say, write_rules
from tests.scripted_planner import sure


def save(home, text, by="Dana", **more):
    step = propose(home, "note.save", by, text=text, **more)
    assert step.outcome == "done", step.because
    return step


def answer(home, query, by="Sam"):
    return str(home.session(by).describe(propose(home, "note.find", by, query=query)))


def texts(home, by="Dana"):
    return [note.text for note in home.session(by).look().notes("", 50)]


def test_an_answer_quotes_the_newest_first_with_who_and_when(home, clock):
    save(home, "Leo's shoe size is 4")
    clock.skip(days=1)
    save(home, "Mia's shoe size is 7")
    save(home, "leo is a 5 in shoes now", "Sam")
    assert answer(home, "Leo's shoe size").splitlines() == [
        "From the notes, newest first:",
        "  “leo is a 5 in shoes now” (Sam, Tue 3 Mar, 10am)",
        "  “Leo's shoe size is 4” (Dana, Mon 2 Mar, 10am)",
    ]


@pytest.mark.parametrize(
    ("note", "query"),
    [
        ("the Wi-Fi password is Maple42", "wifi pw"),
        ("wifi is tangerine88", "wi fi password"),
        ("Leo is allergic to cashews", "leos allergies"),
        ("Leo is allergic to cashews", "Leo alergic to"),
        ("gave Leo 10ml at 6:30", "Leo last have medicine"),
        ("gave him 10ml at 6:30", "Leo last have medicine"),
        ("Leo had Advil at noon", "Leo had ibuprofen"),
        ("Mia wears medium jeans", "size pants does Mia wear"),
        ("Ruth takes a 38 in slippers", "grandma's slipper size"),
        ("Dana's blood type is O negative", "my wife's blood type"),
        ("the kids' bedtime is 8", "Leo's bedtime"),
        ('say "NEAR" OR (this) * -x', 'near" OR ('),
    ],
)
def test_a_question_need_not_use_the_notes_words(home, note, query):
    save(home, note)
    assert answer(home, query).startswith(f"From the notes:\n  “{note}”")


@pytest.mark.parametrize(
    ("note", "query"),
    [
        ("Mia's shoe size is 7", "Leo's shoe size"),
        ("Mia's shoe size is 7", "Theo's shoe size"),
        ("my shoe size is 7", "my shoe size"),
        ("Leo's pants size is 6", "Leo's shoe size"),
        ("the gate code is 1234", "garage code"),
        ("Leo had Motrin at 3", "Leo had Tylenol"),
    ],
)
def test_another_fact_is_no_answer(home, note, query):
    save(home, note)
    assert answer(home, query) == f"Nothing is saved about “{query}”."


def test_a_later_dose_that_names_no_medicine_is_not_passed_over(home):
    save(home, "Leo had Tylenol at 2")
    save(home, "gave Leo 10ml at 6:30")
    assert "6:30" in answer(home, "Leo had Tylenol").splitlines()[1]


def test_an_old_fact_is_found_under_many_newer_notes(home):
    save(home, "Leo had 5ml of Benadryl")
    session = home.session("Dana")
    for number in range(130):
        session.by_hand("note.save", {"text": f"Mia had {number}ml of Benadryl"})
    assert "Leo had 5ml" in answer(home, "Leo had Benadryl")


def test_a_password_is_kept_exactly(home):
    assert resolved(home, "note.save: [text wifi password is tiGer7]!") == [
        {"text": "wifi password is tiGer7!"}
    ]


def test_a_date_that_no_note_has_is_looked_for_on_the_calendar(home, planner_reads):
    add_event(home, "Kai's birthday", "2026-04-02")
    assert "2 Apr" in home.ask(planner_reads(sure("note.find: when is [query Kai's birthday]")), "Sam").text


def test_a_saved_note_outranks_a_file_of_that_name(home, planner_reads):
    add_files(home, "notes/wifi-password.txt")
    text = planner_reads(sure("note.find: what is [query the wifi password]"))
    assert home.ask(text, "Sam").steps[0].action == "file.find"
    save(home, "wifi password is Maple42")
    assert "Maple42" in home.ask(text, "Sam").text


def test_each_change_can_be_undone(home):
    saved = save(home, "Leo's shoe size is 4")
    edited = propose(home, "note.edit", "Sam", query="Leo's shoes", text="Leo's shoe size is 5")
    assert "(Dana, Mon 2 Mar, 10am; changed by Sam" in answer(home, "Leo's shoe size")
    assert home.undo(saved.id, "Dana").outcome == "failed"  # it would take Sam's change with it
    removed = propose(home, "note.remove", "Dana", query="Leo's shoe size")
    assert texts(home) == [] and "Nothing is saved" in answer(home, "shoe size")
    home.undo(removed.id, "Dana")
    home.undo(edited.id, "Sam")
    assert answer(home, "Leo's shoe size").endswith("“Leo's shoe size is 4” (Dana, Mon 2 Mar, 10am)")
    home.undo(saved.id, "Dana")
    assert texts(home) == []


def test_removing_asks_which_and_never_guesses(home, planner_reads):
    for text in ("wifi password is Oak1", "wifi password is Elm2", "gave Leo 10ml"):
        save(home, text)
    wifi = planner_reads(sure("note.remove: drop [query the old wifi password]"))
    assert "Which one" in say(home, wifi).question
    assert say(home, planner_reads(sure("note.remove: drop [query Leo's Tylenol]"))).question
    assert len(texts(home)) == 3
    say(home, wifi, planner_reads(sure("remark: the second")))
    assert texts(home) == ["gave Leo 10ml", "wifi password is Elm2"]


def test_a_childs_change_to_anothers_note_waits(home):
    number = save(home, "Leo's bedtime is 8").result.data["id"]
    steps = [
        propose(home, "note.edit", "Leo", id=number, text="Leo's bedtime is 11"),
        home.session("Leo").by_hand("note.remove", {"id": number}),
    ]
    assert [(step.outcome, step.approvers) for step in steps] == [("waiting", ["Dana", "Sam"])] * 2
    assert texts(home) == ["Leo's bedtime is 8"]
    assert home.check("note.remove", "Leo", {"query": "bedtime"}).verdict == "ask"
    own = save(home, "I like turquoise", "Leo").result.data["id"]
    assert propose(home, "note.remove", "Leo", id=own).outcome == "done"


def all_that_mia_sees(home, query):
    mia = home.session("Mia")
    tried = [
        propose(home, "note.remove", "Mia", id=1),
        propose(home, "note.edit", "Mia", id=1, private=False),
    ]
    assert [step.outcome for step in tried] == ["refused"] * 2
    asked = [propose(home, action, "Mia", query=query).result for action in ("note.find", "log.search")]
    steps = [mia.find_step("1"), *tried]
    return str([texts(home, "Mia"), asked, steps, mia.log.entries(), mia.look().messages()])


@pytest.mark.parametrize(
    ("text", "by"),
    [
        ("the safe code is 7719", "Dana"),
        ("Mia's screen time PIN is 7719", "Sam"),
        ("my locker combo is 7719", "Leo"),
    ],
)
def test_a_code_starts_private(home, text, by):
    assert "adults can see it" in save(home, text, by).result.text
    assert "7719" not in all_that_mia_sees(home, text.removesuffix(" is 7719"))
    assert texts(home, by) == texts(home, "Dana") == [text]


def test_a_child_cannot_check_a_guess_at_a_code(home):
    before = answer(home, "safe code 7719", "Mia")
    save(home, "the safe code is 7719")
    assert answer(home, "safe code 7719", "Mia") == before


def test_the_codes_that_children_use_are_theirs_until_made_private(home):
    assert "The children can see it" in save(home, "the garage code is 7719").result.text
    assert "7719" in answer(home, "garage code", "Mia")
    home.session("Sam").by_hand("note.edit", {"id": 1, "private": True})
    assert texts(home, "Mia") == []


def test_a_note_can_be_saved_in_secret(home, planner_reads):
    clauses = (
        sure("note.save+secret: note [text the bike is in the attic],"),
        sure("secret: not for [who the kids]"),
    )
    home.ask(planner_reads(*clauses), "Dana")
    assert "attic" not in all_that_mia_sees(home, "bike")
    home.undo(propose(home, "note.remove", "Sam", id=1).id, "Sam")
    assert "attic" not in all_that_mia_sees(home, "bike")
    assert "attic" in answer(home, "bike")


def test_anothers_note_can_be_made_a_secret_later(home, planner_reads):
    save(home, "the fireworks are in the attic", "Sam")
    home.ask(planner_reads(sure("secret: keep [what the fireworks] secret from [who the kids]")), "Dana")
    assert "attic" not in all_that_mia_sees(home, "fireworks")


@pytest.mark.parametrize(
    ("rule", "refused"),
    [
        ("The kids can't read family notes.", {"note.find"}),
        ("The kids can't read the notes.", {"note.find"}),
        ("The kids can't change family notes.", {"note.save", "note.edit", "note.remove"}),
        ("Mia can't delete family facts.", {"note.remove"}),
        ("The kids can't read files.", set()),
        ("The notes folder is off limits to the kids.", set()),
    ],
)
def test_house_rules_name_notes(home, rule, refused):
    write_rules(home, rule)
    actions = ("note.find", "note.save", "note.edit", "note.remove")
    assert {one for one in actions if home.check(one, "Mia").verdict == "refuse"} == refused
    assert {home.check(one, "Dana").verdict for one in actions} == {"do"}


def test_notes_follow_a_new_name(home):
    save(home, "Mia's shoe size is 7", "Mia", private=True)
    edit_household(home, "{name: Mia, role: child}", "{name: Amelia, role: child}")
    home.advance()
    assert "“Mia's shoe size is 7” (Amelia," in answer(home, "my shoe size", "Amelia")


def test_notes_leave_with_the_family(home, tmp_path):
    save(home, "=1+1 is the gate code")
    home.session("Dana").offramp(tmp_path / "out")
    assert "'=1+1 is the gate code,Dana" in (tmp_path / "out/notes.csv").read_text()


@pytest.mark.parametrize(
    ("action", "args"),
    [
        ("note.save", {"text": " "}),
        ("note.save", {"text": "x" * 4001}),
        ("note.edit", {"id": 1}),
        ("note.edit", {"id": 10**30, "text": "x"}),
        ("note.remove", {}),
        ("note.remove", {"query": "the"}),
    ],
)
def test_bad_input_changes_nothing(home, action, args):
    save(home, "Leo's shoe size is 4")
    assert propose(home, action, "Dana", **args).outcome == "refused"
    assert texts(home) == ["Leo's shoe size is 4"]


def test_remember_and_forget_reach_the_notes(home, planner_reads):
    save(home, "the van needs tires")
    assert "van needs" in say(home, planner_reads(sure("recall: what do you know of [query the van]"))).text
    forget = planner_reads(sure("forget: forget [query the tires]"))
    assert say(home, forget).question and texts(home)
    say(home, forget, "yes")
    assert texts(home) == []
