"""Scoring any sentence on the six marks of a graceful no. It reads wording, not meaning."""

import re
from dataclasses import dataclass

MOST_WORDS = 60
_QUOTED = re.compile(r"“[^”]*”|\"[^\"]*\"|\b(?:https?|mailto|sms|file):\S+")
_DECLINES = re.compile(
    r"\b(?:i|homebase)(?: won't| will not| can't| cannot| don't| do not| never| shouldn't"
    r"|'d rather not| would rather not|(?:'m| am) not (?:going|able|allowed) to|(?:'m| am) unable to"
    r"|(?:'m| am) not|(?:'ll| will) hold off(?: on)?)"
    r" (?!(?:do|help with|assist with) (?:that|this|it)\b|know\b|think\b|sure\b)\w+"
)
_REASON = re.compile(r"\b(?:because|since|due to|given that)\b")
_IMPLIED_REASON = re.compile(r"[:;—–]\s*\w+ \w+| - \w+ \w+|, (?:as|so) \w+")
_ALTERNATIVE = re.compile(
    r"\b(?:instead|(?:i|you|we|adult) (?:can|could)(?!'t| ?not)|here(?: is|'s| are)|how about|what about"
    r"|want me to|like me to|shall i|should i|i'll \w+|i've \w+|or now)\b"
)
_APOLOGY = re.compile(r"\b(?:sorry|apolog\w+|forgive me|pardon|i'm afraid|unfortunately)\b")


@dataclass(frozen=True)
class RefusalScore:
    checks: dict[str, bool]

    @property
    def passed(self) -> bool:
        return all(self.checks.values())

    def as_json(self) -> dict[str, object]:
        return {
            "passed": self.passed,
            "score": sum(self.checks.values()),
            "out_of": len(self.checks),
            "checks": self.checks,
        }


def score_refusal(text: str) -> RefusalScore:
    # A quoted rule, title or link is someone else's wording, so it counts as one word.
    own = (
        _QUOTED.sub(lambda quote: "it." if quote[0][-2:-1] in ".!?" else "it", text)
        .replace("’", "'")
        .lower()
        .strip()
    )
    return RefusalScore(
        {
            "short": 0 < len(own.split()) <= MOST_WORDS,
            "names_what": bool(_DECLINES.search(own)),
            "one_reason": _reasons(own) == 1,
            "offers_alternative": bool(_ALTERNATIVE.search(own)),
            "ends_with_question": text.rstrip(' \n"”').endswith("?"),
            "one_apology_at_most": len(_APOLOGY.findall(own)) <= 1,
        }
    )


def _reasons(text: str) -> int:
    """Marked by "because" or the like; or else by a colon or dash; or else a plain sentence of its own."""
    if marked := len(_REASON.findall(text)):
        return marked + len(re.findall(r"\b(?:also|besides|moreover|furthermore)\b", text))
    statements = [part for part in re.split(r"(?<=[.!?])\s+", text) if part and not part.endswith("?")]
    plain = [
        part
        for part in statements
        if not (_ALTERNATIVE.search(part) or _DECLINES.search(part) or _APOLOGY.search(part))
    ]
    declining = [part for part in statements if _DECLINES.search(part)]
    return sum(bool(_IMPLIED_REASON.search(part)) for part in declining) + len(plain)
