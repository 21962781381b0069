"""What can be told of a declined rule from its words alone, to steer a model's rewording and to check it."""

from homebase.authority.rules.book import Rule
from homebase.authority.rules.english import Lexer, nouns
from homebase.authority.rules.english.amounts import numbers
from homebase.authority.rules.english.remarks import words_of
from homebase.authority.rules.english.tokens import Tokens, has, of, runs, spans, wording
from homebase.authority.rules.meaning import Effect
from homebase.common.text import stems
from homebase.household.model import Household

_KIDS = "the kids"
_ASKS = "CONSENT|ASK|VIA|DECIDES|DECISION|APPROVAL|(RUN|CLEAR|VERB:check) _* (BY|PAST|WITH) PEOPLE"
_SOME = "PEOPLE ((AND|OR) PEOPLE)?"
_APPROVERS = f"(ASK CONSENT? TO?|VIA) {_SOME} | {_SOME} (POSS|(WANT|NEED|MUST|TRY|TO)*) (CONSENT|DECIDES)"
_SUBJECT = "(^|COMMA|STOP|IF) (PEOPLE:kids (NOT|MAY|MUST|NEED|NOUN|VERB) | PEOPLE (BE? NOT MAY|NEED PEOPLE))"
_WAIVES = "MAY (?!NOT)|NOT (NEED|MUST:have)|WITHOUT (ASK|CONSENT)"
# A closing remark about someone or something, which may be only a reason.
_REMARK = "(COMMA|STOP|BECAUSE) (PEOPLE|THEY|THEIR|IT|THAT) ((?!COMMA) _)* COMMA? $"
_RULELIKE = f"{_ASKS}|NOT PEOPLE|EXCEPT|BUT|ONLY|ELSE|PEOPLE:kids NOT|(MAY|MUST|NOT) TO? (NOUN|VERB)"


class OwnWords:
    def __init__(self, text: str, household: Household) -> None:
        self._text, self._household, self._lexer = text, household, Lexer(household)
        self._all = self._needed = numbers(self._lexer(text))
        for start, _ in spans(self._all, _REMARK):
            if has(self._all[:start], "NOT|ONLY|MAY|ASK|CONSENT") and not has(self._all[start:], _RULELIKE):
                self._needed = self._all[:start]
        self._approvers = {name for run in runs(self._all, _APPROVERS) for name in _named(run)}

    def openings(self) -> list[str]:
        """The ways in which a wording may say whom it binds."""
        named = [name for name in _named(self._needed) if name.replace(" ", "").isalpha()]
        members = [name for name in named if self._household.member(name)]
        bound = [name for name in members if name not in self._approvers] + ["The kids"] * (_KIDS in named)
        subjects = {name for run in runs(self._needed, _SUBJECT) for name in _named(run)}
        binds_some = subjects & {*bound, _KIDS}
        return [
            *["Nobody can"] * (not binds_some),
            *(f"{who} {can}" for who in bound for can in ("can", "can't")),
            *(f"Only {name} can" for name in members if has(self._all, "ONLY|ELSE|EXCEPT|BUT")),
        ]

    def are_kept_by(self, rule: Rule) -> bool:
        """The same figures, people and things, and a yes only where one was spoken of. It is no proof."""
        old, new = self._all, numbers(self._lexer(rule.text))
        return (
            _figures(old) == _figures(new)
            and set(_named(self._needed)) <= set(_named(new)) <= set(_named(old))
            and set(stems(wording(of(new, "WORD")))) <= set(stems(self._text)) - self._only_in_the_remark()
            and words_of(self._needed) & nouns.GOODS <= set(stems(rule.text))
            and all(_verbs(both) <= _verbs(old) for both in runs(new, "VERB (OR|AND) VERB"))
            and self._decides_alike(rule, new)
        )

    def _only_in_the_remark(self) -> set[str]:
        return set(stems(wording(self._all))) - set(stems(wording(self._needed)))

    def _decides_alike(self, rule: Rule, new: Tokens) -> bool:
        effects = {clause.effect for clause in rule.clauses}
        if Effect.ALLOW in effects:  # it loosens, so even its verb must be the parent's
            return has(self._all, _WAIVES) and _verbs(new) <= _verbs(self._all)
        asked = {name for clause in rule.clauses if clause.approvers for name in clause.approvers.names}
        return (Effect.REQUIRE in effects) == has(self._all, _ASKS) and self._approvers <= asked


def _figures(tokens: Tokens) -> set[object]:
    return {token.value or token.tag for token in of(tokens, "NUMBER", "DAYS", "MONTH", "PERIOD")}


def _verbs(tokens: Tokens) -> set[str]:
    return {token.tag for token in of(tokens, "VERB")} - {"send"}


def _named(tokens: Tokens) -> list[str]:
    names = (who.value.names if who.value else [_KIDS] * (who.tag == "kids") for who in of(tokens, "PEOPLE"))
    return list(dict.fromkeys(name for some in names for name in some))
