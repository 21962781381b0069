"""Names for "me", "I", "we" and "us"."""

from datetime import date

import pytest

from homebase.authority.rules.first_person import in_names

TODAY = date(2027, 3, 10)


@pytest.mark.parametrize(
    ("typed", "saved"),
    [
        ("Ask me before ordering coffee.", "Ask Dana before ordering coffee."),
        ("The kids need my OK to add events.", "The kids need Dana's OK to add events."),
        ("I have to approve any order over $50.", "Dana has to approve any order over $50."),
        ("I want to approve all orders.", "Dana wants to approve all orders."),
        ("No orders unless I say so.", "No orders unless Dana says so."),
        ("I’m the only one who can delete files.", "Dana is the only one who can delete files."),
        ("im the only one who can delete files", "Dana is the only one who can delete files"),
        ("No sleepovers unless Sam and I agree.", "No sleepovers unless Sam and Dana agree."),
        ("Never text my brother.", "Never text Tom."),
        ("My kids can't order anything.", "The kids can't order anything."),
        ("Kids have to ask us before ordering.", "Kids have to ask Dana or Sam before ordering."),
        ("Orders over $50 need both of us.", "Orders over $50 need Dana and Sam."),
        ("Orders over $50 need our approval.", "Orders over $50 need Dana or Sam's approval."),
        ("We can add events without asking.", "Dana and Sam can add events without asking."),
        ("Only we can change settings.", "Only Dana and Sam can change settings."),
        ("Mia can text Tom without asking me.", "Mia can text Tom without asking Dana."),
        ("We don't shop on Sundays.", None),
        ("We have too much coffee, so don't order any.", None),
        ("I don't want the kids ordering anything.", None),
        ('Never order "Despicable Me".', None),
        ("Never sign a message with my name.", None),
    ],
)
def test_a_rule_is_saved_in_names(compiled, rules_family, typed, saved):
    named = in_names(typed, rules_family.member("Dana"), rules_family, TODAY)
    assert named == (saved or typed) and compiled(named).understood
    assert in_names(named, rules_family.member("Sam"), rules_family, TODAY) == named


@pytest.mark.parametrize("typed", ["Never text my brother.", "I overspend, so no orders over $5."])
def test_it_is_declined_sooner_than_read_as_about_someone_else(compiled, rules_family, typed):
    assert not compiled(in_names(typed, rules_family.member("Sam"), rules_family, TODAY)).understood


def test_me_stays_the_author_whoever_signs_and_all_else_stays_as_typed(real_home):
    text = (
        "<!-- ask me -->\r\n- Ask me before\r\n  ordering coffee.\r\n- Spare me.\r\n# Guidance\r\nTrust me."
    )
    real_home.session("Sam").rules.save(text)
    real_home.session("Dana").rules.sign()
    saved = (real_home.folder.policies / "house-rules.md").read_bytes().decode()
    assert saved == text.replace("Ask me", "Ask Sam").replace("Spare me", "Spare Sam")
    assert real_home.check("purchase.order", "Mia", {"item": "coffee"}).pending[0].approvers == ("Sam",)


def test_a_rule_that_is_already_in_force_is_not_rewritten(home):
    text = "- Don't send messages on my behalf.\n- Sleepovers need both of us.\n"
    (home.folder.policies / "rules.md").write_text(text)
    home.session("Sam").rules.sign()
    assert home.session().rules.texts() == {"policies/rules.md": text}
