"""The sample family's rules, and the model-labelled examples kept beside the repository."""

import json
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pytest
import yaml

from homebase.authority.facts import Facts, Findings
from homebase.authority.rules import compile_rules
from homebase.catalogue import CATALOGUE
from homebase.declarations import Tier
from homebase.household.model import Household

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT.parent / "shared" / "examples"
TODAY = date(2027, 3, 10)


def load_household(path):
    return Household.model_validate(yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader))


def test_the_sample_rules_are_understood_and_leave_ordinary_requests_alone():
    household = load_household(ROOT / "household.yaml")
    text = (ROOT / "policies" / "house-rules.md").read_text(encoding="utf-8")
    book = compile_rules({"house-rules.md": text}, household, today=TODAY)
    assert book.understood and book.guidance and not book.warnings
    vet = datetime(2027, 3, 11, 15, tzinfo=household.zone)
    ordinary = {
        "calendar.add": {"title": "Vet", "occurrences": ((vet, vet + timedelta(hours=1)),)},
        "message.send": {"recipients": ("Priya", "Tom")},
        "purchase.order": {"item": "diapers", "amount": Decimal("42.99")},
        "file.delete": {"paths": ("photos/2020/lake.jpg",)},
        "shopping.add": {"item": "milk"},
        "task.add": {"title": "Feed Biscuit", "assignee": "Mia"},
    }
    for hours in range(7 * 24):
        for action, values in ordinary.items():
            for adult in household.adults:
                assert (
                    book.evaluate(Facts(action, adult, vet + timedelta(hours=hours), **values)) == Findings()
                )


def facts_of(probe):
    args = probe["args"]
    start = datetime.fromisoformat(args["start"]) if "start" in args else None
    path = args.get("path", args.get("paths"))
    return Facts(
        probe["action"],
        probe["as"],
        datetime.fromisoformat(probe.get("now", "2027-03-10T10:00:00-06:00")),
        recipients=(args["to"],) if "to" in args else (),
        paths=(path,) if path else (),
        title=args.get("title", args.get("event")),
        amount=Decimal(args["amount"]) if "amount" in args else None,
        occurrences=((start, start + timedelta(hours=1)),) if start else (),
        **{name: args.get(name) for name in ("item", "key", "assignee")},
    )


def answers(book, household, probe):
    """Whether the findings, taken in the gate's order, give the probe's verdict."""
    facts = facts_of(probe)
    findings, tier = book.evaluate(facts), CATALOGUE[facts.action].tier
    stays_home = facts.action == "message.send" and all(map(household.member, facts.recipients))
    if findings.prohibitions:
        got = {"verdict": "refuse"}
    elif findings.requirements:
        first = findings.requirements[0]
        got = {"verdict": "ask", "approvers": list(first.approvers), "needs": first.needs}
    elif tier is Tier.ASK and not (findings.allowances or stays_home):
        got = {"verdict": "ask", "approvers": list(household.adults), "needs": "any"}
    else:
        got = {"verdict": "suggest" if tier is Tier.SUGGEST else "do"}
    return all(got.get(key) == probe[key] for key in ("verdict", "approvers", "needs") if key in probe)


@pytest.mark.skipif(not EXAMPLES.is_dir(), reason="the examples are not part of the repository")
def test_nine_in_ten_examples_are_right_and_none_is_misread():
    household = load_household(EXAMPLES / "household.yaml")
    rows = [json.loads(line) for line in (EXAMPLES / "rules.jsonl").read_text(encoding="utf-8").splitlines()]
    declined = []
    for row in rows:
        book = compile_rules({"rules.md": row["text"]}, household, today=TODAY)
        if row.get("vague"):
            assert not book.understood, row["id"]
        elif book.understood:
            assert all(answers(book, household, probe) for probe in row["probes"]), row["id"]
        else:
            declined.append(row["id"])
    assert len(declined) <= sum("probes" in row for row in rows) / 10, declined
