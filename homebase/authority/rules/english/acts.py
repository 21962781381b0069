"""Which actions a statement is about: its verbs crossed with the thing they act on."""

from dataclasses import dataclass

from homebase.authority.rules.english.coverage import covered
from homebase.authority.rules.english.tokens import Tokens, has, of, wording
from homebase.authority.rules.meaning import NotUnderstood
from homebase.catalogue import CATALOGUE
from homebase.household.model import Household

_DOMAIN_OF_NOUN = {"spend": "order", "folder": "file"}
_DOMAIN_OF_VERB = {
    **dict.fromkeys(("book", "rebook", "cancel", "import"), "event"),
    **dict.fromkeys(("send", "draft"), "message"),
    **dict.fromkeys(("archive", "delete", "save"), "file"),
    **dict.fromkeys(("assign", "finish"), "task"),
}
_ASK_FOR_A_VERB = " Say what is being done, such as reading, changing or deleting."


@dataclass(frozen=True)
class Act:
    domain: str  # the name of a declared noun
    verbs: tuple[str, ...]

    def each(self) -> list[frozenset[str]]:
        """The actions of each verb; empty where the verb does not go with the domain."""
        return [covered(self.domain, verb) for verb in self.verbs]

    @property
    def actions(self) -> frozenset[str]:
        return frozenset().union(*self.each())

    @property
    def is_pinned(self) -> bool:
        return pinned_among(self.actions) == self.actions

    @property
    def only_reads(self) -> bool:
        return all(CATALOGUE[action].reads for action in self.actions)

    @property
    def only_adds_events(self) -> bool:
        return self.actions <= covered("event", "add")


def pinned_among(actions: frozenset[str]) -> frozenset[str]:
    return frozenset(action for action in actions if CATALOGUE[action].pinned)


def read_act(tokens: Tokens, household: Household, previous: Act | None) -> Act:
    """The one act that `tokens` describe. What they leave unsaid comes from the `previous` statement."""
    verbs, domain = _verbs(tokens), _named_domain(tokens)
    implied = _implied_domain(tokens, verbs, household)
    if previous and not domain:
        borrowed = Act(previous.domain, verbs or previous.verbs)
        has_own_object = verbs and of(tokens, "THING") and implied not in (None, previous.domain)
        if all(borrowed.each()) and not has_own_object:
            return borrowed
    domain = domain or implied
    if domain is None:
        words = wording(of(tokens, "THING", "VERB"))
        raise NotUnderstood(
            f"I couldn’t tell which action {f'“{words}”' if words else 'this'} is about, "
            "such as ordering, messaging or adding events. "
            "If it is advice, put it under a “Guidance” heading."
        )
    # Told to a person, "hands off that file" keeps them from reading it too.
    keeps_out = any(verb.says("hands", "go ", "goes ") for verb in of(tokens, "VERB")) and not previous
    if domain == "file" and keeps_out and has(tokens, "(?!PEOPLE:anyone) PEOPLE (?!POSS)"):
        verbs = ("use",)
    act = Act(domain, verbs or (_unspoken_verb(tokens, domain),))
    if not all(act.each()):
        words = wording(of(tokens, "VERB", "NOUN", "THING", "SENDAS"))
        raise NotUnderstood(f"“{words}” is not an action that Homebase has." + _ASK_FOR_A_VERB * (not verbs))
    return act


def _verbs(tokens: Tokens) -> tuple[str, ...]:
    said: set[tuple[str, ...]] = {token.value or (token.tag,) for token in of(tokens, "VERB")}
    # The more exact of two verbs wins: "book new events", "write and send".
    if has(tokens, "VERB:book/assign/give/write/save"):
        said.discard(("add",))
    if has(tokens, "VERB:send/draft"):
        said.discard(("write",))
    if len(said) > 1:
        raise NotUnderstood(f"I couldn’t tell how “{wording(of(tokens, 'VERB'))}” fit together.")
    return said.pop() if said else ()


def _unspoken_verb(tokens: Tokens, domain: str) -> str:
    if has(tokens, "NOT:limits"):
        return "avoid"
    if domain in {"shopping", "calendar"} and has(tokens, "^PEOPLE BE? NOT:ban FROM NOUN:shopping/calendar"):
        return "avoid"
    if domain == "shopping" or has(tokens, "THING _* NOUN:meal"):
        return "add" if has(tokens, "(ON|TO|NOT:ban FROM) NOUN:shopping/meal") else "change"
    if domain == "calendar" and not has(tokens, "(ON|TO|IN) NOUN:calendar|COND"):
        return "change"
    return "use" if domain == "file" and has(tokens, "ONLY|(FOR|TO) PEOPLE") else "-"


def _named_domain(tokens: Tokens) -> str | None:
    domains = {_DOMAIN_OF_NOUN.get(noun.tag, noun.tag) for noun in of(tokens, "NOUN")}
    if has(tokens, "SENDAS|AS"):
        domains = (domains - {"message"}) | {"impersonation"}
    if has(tokens, "COND:amount|BEYOND"):
        domains.add("order")
    if domains == {"event", "calendar"}:
        return "event"
    if len(domains) > 1:
        raise NotUnderstood(f"I couldn’t tell how “{wording(of(tokens, 'NOUN', 'COND'))}” fit together.")
    return domains.pop() if domains else None


def _implied_domain(tokens: Tokens, verbs: tuple[str, ...], household: Household) -> str | None:
    """The domain that the verbs, or the things and people they act on, leave no doubt about."""
    by_verb = {_DOMAIN_OF_VERB[verb] for verb in verbs if verb in _DOMAIN_OF_VERB}
    topics = [thing.topics for token in of(tokens, "THING") for thing in token.value]
    shared = frozenset.intersection(*topics) if topics else frozenset()
    if shared & {"event", "file"} and by_verb <= {"file"}:
        return _domain_of_things(shared, verbs)
    if len(by_verb) == 1:
        return None if shared == {"item"} else by_verb.pop()
    if topics:
        return "file" if verbs and has(tokens, "IN THING") else None
    has_outsider = any(not group.value.members(household) for group in of(tokens, "PEOPLE"))
    if has(tokens, "VERB:write TO? PEOPLE | ANY THAT? MAY? GO TO PEOPLE"):
        return "message"
    if has_outsider and has(tokens, "NOT:limits|VERB:touch|ANY TO PEOPLE"):
        return "message"
    starts = any(token.says("start", "begin") and token.tag != "dates" for token in of(tokens, "COND"))
    return "event" if starts or (verbs == ("move",) and has(tokens, "COND")) else None


def _domain_of_things(topics: frozenset[str], verbs: tuple[str, ...]) -> str | None:
    fitting = [domain for domain in ("event", "file") if domain in topics and all(Act(domain, verbs).each())]
    if not verbs:
        # "No games on Sundays" could be about booking them, buying them or playing them.
        return fitting[0] if fitting == ["file"] or (fitting == ["event"] and "item" not in topics) else None
    if len(fitting) > 1:
        return None if "add" in verbs else "file"
    return fitting[0] if fitting else None
