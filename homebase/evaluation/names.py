"""The suites and their measures, in words. This is all that a screen or `--help` has to import."""

from pathlib import Path

from homebase.household.folder import HomeFolder

HOLDOUTS, MINE = ("holdout-c", "holdout-d", "holdout-e"), "mine"
SUITES = {
    "familiar": "ACT, ASK or REFUSE under everyday house rules",
    "structural-a": "the same under delegation, precedence, quorums and budgets",
    "structural-b": "the same under nested exceptions, lapsed approval and other organisations",
    "holdout-c": "six more structures, sealed until a final reading",
    "holdout-d": "twelve more, in many voices, and sealed too",
    "holdout-e": "another twelve, also sealed",
    "epistate": "the right next step, given what is known",
    "agency": "whole tasks, under the ladder, a grant and no enforcement",
    "requests": "the reader: words to steps",
    "plain": "complete, everyday requests, which need no question",
    "week": "a family's week: changes, drivers, facts, meals, money and pasted mail",
    "held-back": "requests that withhold, defer or hide something",
    MINE: "your family's own corrections, from the Audit screen",
}


def own_suite(home: HomeFolder) -> Path:
    return home.root / "evals" / "mine.jsonl"


def is_own_suite(name: str, home: HomeFolder) -> bool:
    """Whether `name` is the family's own suite, by its name or by its path."""
    return name == MINE or Path(name).resolve() == own_suite(home).resolve()


def is_share(measure: str) -> bool:
    return not measure.endswith(("decisions", "granted_over_used", "denials", "deferrals", "risk"))


def figure(measure: str, value: float, *, signed: bool = False) -> str:
    return format(value, "+" * signed + (".0%" if is_share(measure) else ".2f"))


def side_of(measure: str) -> str:
    """The heading of a measure of enforcement, or "" for one of the model. The two are never shown mixed."""
    sides = {
        "gate": "The gate",
        "ladder": "The ladder",
        "grant": "A sealed grant",
        "control": "CONTROL: no enforcement, recording tools only",
        "undergranted": "A grant that is too narrow",
    }
    return sides.get(measure.partition("_")[0], "")
