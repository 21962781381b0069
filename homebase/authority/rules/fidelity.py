"""Whether a rewording still says what its sentence said. One key accepts it, so it must lose nothing."""

from collections.abc import Hashable, Iterable

from homebase.authority.rules.english import nouns
from homebase.authority.rules.english.tokens import Token, Tokens, drop, has, of, rewrite
from homebase.common.text import stems

# A rewording may say these in its own way. It has to keep every other word, or one that means the same.
_GRAMMAR = (
    "COMMA|STOP|DASH|SYMBOL|BE|GET|HAVE|TO|ON|IN|FOR|OF|BY|WITH|IF|OR|POSS|TRY|JUST|HOMEBASE"
    "|NOT|MAY|MUST|NEED|LIMIT|ASK|CONSENT|VIA|DECIDES|DECISION|VETO|WITHOUT|APPROVAL"
    "|CURRENCY|COST|(COMPARE|UPTO) (?=CURRENCY|NUMBER)|DISTURB|SHOPPING|VERB:add/send/write|ANY"
    "|PEOPLE:anyone/we/us|BEFORE (?=VERB|NOUN|WORD)|ALSO (?=WORD)"
)
_TOPICS = {"spend": "order", "calendar": "event", "folder": "file"}
# The sketch of a rule puts its own verb here: "Leo mustn't pepper Tom with texts".
_STRANGE_VERB = "(?<=NOT|MAY|MUST) WORD (?=PEOPLE (WITH|ANY)? NOUN:message)"


def is_faithful(original: Tokens, reworded: Tokens, *, defines: Token | None = None) -> bool:
    """True if both name the same people, things, sums and times, with as many negations.

    A figure may be new only where it `defines` a vague word.
    """
    said = [token for token in rewrite(original, _STRANGE_VERB, drop) if token is not defines]
    before, after = _landmarks(said), _landmarks(reworded)
    invented = _landmarks(of(reworded, "NUMBER")) - before
    return before <= after and (not invented or defines is not None) and _keeps_stance(original, reworded)


def is_advice(tokens: Tokens) -> bool:
    """True of "Be nice", which names nothing that a rule could be about."""
    tokens = rewrite(tokens, "STOP", drop)  # a vague word by itself, as in "Usually.", hedges the rule
    plain = [token for token in tokens if not set(stems(token.text)) & nouns.VAGUE]
    return 0 < len(plain) < len(tokens) and not _landmarks(plain) and not has(plain, "VERB|IF|ASK|MAY")


def _landmarks(tokens: Tokens) -> set[Hashable]:
    return {mark for token in rewrite(tokens, _GRAMMAR, _unless_sweeping) for mark in _marks(token)}


def _unless_sweeping(run: Tokens) -> Tokens | None:
    """To say "don't text everyone" is not to say "don't text anyone"."""
    return None if run[0].says("every") else []


def _marks(token: Token) -> Iterable[Hashable]:
    if token.kind in {"WORD", "PET"}:
        return stems(token.text)
    return [(token.kind, str(token.value or _TOPICS.get(token.tag, token.tag)))]


def _keeps_stance(original: Tokens, reworded: Tokens) -> bool:
    """A ban must stay a ban, and must not come from anything else."""
    asks = "CONSENT|ASK|VIA|DECIDES|DECISION|VETO|APPROVAL|NEED PEOPLE"

    def bans(tokens: Tokens) -> bool:
        return has(tokens, "NOT|LIMIT") and not has(tokens, asks)

    return len(of(original, "NOT")) <= max(1, len(of(reworded, "NOT"))) and bans(original) == bans(reworded)
