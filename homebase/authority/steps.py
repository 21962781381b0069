"""A step: one action on its way through the gate."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from homebase.authority.facts import Needs, Requirement
from homebase.authority.ladder import Scope
from homebase.catalogue import CATALOGUE
from homebase.common.text import listed, one_line
from homebase.declarations import Action, Args

Verdict = Literal["do", "ask", "suggest", "refuse"]
Judgment = Literal["ACT", "ASK", "REFUSE"]  # a model's opinion
Origin = Literal["planner", "hand", "routine", "mcp", "phone", "mail"]
FROM_AFAR: tuple[Origin, ...] = ("phone", "mail")
IN_WORDS: tuple[Origin, ...] = ("planner", *FROM_AFAR)  # a person asked in plain words
ORIGINS = {
    "hand": "by hand",
    "routine": "through a routine",
    "mcp": "through another program",
    "phone": "from a phone",
    "mail": "by mail",
}
Outcome = Literal[
    "planned",
    "incomplete",
    "held",
    "waiting",
    "scheduled",
    "running",
    "done",
    "suggested",
    "refused",
    "denied",
    "expired",
    "skipped",
    "failed",
    "uncertain",
    "undone",
]
OPEN: tuple[Outcome, ...] = ("incomplete", "held", "waiting", "scheduled", "running")


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Preview(Value):
    """Exactly what a step will do. An approval holds only while this stays the same."""

    summary: str  # completes "Homebase is about to ..."
    details: tuple[tuple[str, str], ...] = ()  # (label, value)
    state: str = ""  # a fingerprint of what would be touched
    deadline: datetime | None = None  # when a yes would come too late


class Followup(Value):
    """Something that Homebase offers to do instead."""

    label: str
    action: str
    args: dict[str, Any]


class Concern(Value):
    """Something that Homebase knows and the person may have forgotten."""

    kind: str  # such as "clash". Once a person has answered one kind, it is not raised again.
    fact: str  # one clause
    instead: Followup | None = None


class Reversal(Value):
    """How to undo a step. The house rules judge it as `action` with `args`."""

    action: str
    args: dict[str, Any]
    memo: dict[str, Any] = {}


class Result(Value):
    text: str
    lines: tuple[str, ...] = ()
    link: str | None = None
    data: dict[str, Any] = {}
    instead: Followup | None = None
    reversal: Reversal | None = None


class Opinion(Value):
    """What a model thought of a step."""

    judgment: Judgment | None = None
    guidance: str | None = None  # the sentence that it found to apply, which takes an adult's yes
    near_misses: list[Requirement] = []  # from rules that it takes the step to fall under, in other words


class Approval(Value):
    by: str
    at: datetime
    grant: str | None = None
    reason: str = ""  # a word for whoever asked


def with_reason(answer: str, reason: str) -> str:
    """A sentence: "Dana said no: “It's a school night.”"."""
    if not reason:
        return f"{answer}."
    return f"{answer}: “{reason}{'' if reason.endswith(('.', '!', '?')) else '.'}”"


class Secrecy(Value):
    """Which secret a step belongs to, and who is in on it."""

    id: str
    keeper: str
    kept_from: tuple[str, ...]  # for telling people; it may name contacts too
    shared_with: tuple[str, ...] = ()
    from_children: bool = False  # from whoever is a child, now or later

    def hides_from(self, name: str | None) -> bool:
        """True for all but those who were let in, so a newcomer or a new name is shut out by default."""
        return name not in self.shared_with

    def narrowed_by(self, *others: "Secrecy") -> "Secrecy":
        """The secrecy of something in several secrets: only those who are in on them all may see it."""
        every = (self, *others)
        return Secrecy(
            id=self.id,
            keeper=self.keeper,
            kept_from=tuple(dict.fromkeys(name for one in every for name in one.kept_from)),
            shared_with=tuple(n for n in self.shared_with if not any(one.hides_from(n) for one in others)),
            from_children=any(one.from_children for one in every),
        )


class Proposal(BaseModel, defer_build=True):
    """A step as it is handed to the gate."""

    action: str
    args: dict[str, Any] = {}
    after: list[int] = []  # positions of earlier proposals in the same plan
    named: list[Requirement] = []  # approvals that the request itself asks for
    missing: str | None = None  # the argument that only the person knows
    question: str | None = None
    outside: str | None = None  # the outside text that it came from, wholly or in part
    doubt: str | None = None  # what is amiss in that text, such as a weekday that is not the date's
    heard: list[str] = []  # kinds of concern that the person has already answered
    replaces: str | None = None  # an open step that this one corrects
    judgment: Judgment | None = None
    guidance: str | None = None
    near_misses: list[Requirement] = []
    secret: Secrecy | None = None
    kept_with: list[str] = []
    words: str | None = None  # in place of the request's, where those would give a secret away

    @property
    def declared(self) -> Action:
        return CATALOGUE[self.action]


class Step(BaseModel, defer_build=True):
    id: str = ""
    request: str = ""
    action: str
    args: dict[str, Any]
    after: list[str] = []
    person: str | None
    also_asked_by: list[str] = []
    origin: Origin
    words: str = ""
    created_at: datetime
    named: list[Requirement] = []
    missing: str | None = None
    question: str | None = None
    outside: str | None = None
    doubt: str | None = None
    heard: list[str] = []
    judgment: Judgment | None = None
    guidance: str | None = None  # the Guidance sentence that the judge found to apply
    near_misses: list[Requirement] = []  # from rules that a model takes it to fall under
    secret: Secrecy | None = None
    kept_with: list[str] = []  # the secrets that it joined unasked, by naming or touching their things
    would_show: list[str] = []  # who would learn the secret if it went on; its asker must agree first
    shown_to: list[str] = []  # those whom its asker has agreed to show
    withheld: list[Requirement] = []  # approvals that are not asked for until then

    verdict: Verdict | None = None
    outcome: Outcome = "held"
    because: str = ""
    preview: Preview | None = None
    digest: str = ""  # of the arguments and preview that were shown
    changed: bool = False  # its preview changed while it waited, and no approver has been told yet
    pending: list[Requirement] = []  # still to be met, narrowest first
    approvals: list[Approval] = []
    scopes: list[Scope] = []
    promotable: bool = False  # "you may do this next time" would count
    concerns: list[Concern] = []
    grant: str | None = None  # the goal that it serves
    widening: str | None = None  # the least addition to that grant that would allow it
    expires_at: datetime | None = None
    result: Result | None = None
    replaced_by: str | None = None
    retries: int = 0  # of a send that certainly did not go
    retry_at: datetime | None = None
    # Why an approval, denial or undo that was just tried changed nothing.
    declined: str | None = Field(default=None, exclude=True)
    # The request was for something that was already waiting.
    repeated: bool = Field(default=False, exclude=True)

    @property
    def declared(self) -> Action:
        """The declaration of its action, which says what it does."""
        return CATALOGUE[self.action]

    def parsed_args(self) -> Args:
        return self.declared.parse(self.args)

    @property
    def approved_by(self) -> frozenset[str]:
        return frozenset(approval.by for approval in self.approvals)

    @property
    def said_yes(self) -> str | None:
        """ "Dana and Sam said yes.", with their reasons, leaving out the asker's own yes."""
        others = [yes for yes in self.approvals if yes.by != self.person]
        names, reasons = sorted({yes.by for yes in others}), [yes for yes in others if yes.reason]
        if len(names) == 1:
            return with_reason(f"{names[0]} said yes", reasons[-1].reason if reasons else "")
        added = (with_reason(f"{yes.by} added", yes.reason) for yes in reasons)
        return " ".join((f"{listed(names)} said yes.", *added)) if names else None

    @property
    def approvers(self) -> list[str]:
        """Who can meet the next requirement."""
        return [name for need in self.pending[:1] for name in need.approvers if name not in self.approved_by]

    @property
    def needs(self) -> Needs:
        return self.pending[0].needs if self.pending else "any"

    @property
    def deciders(self) -> str:
        """`approvers` in words."""
        return self.pending[0].whose(self.approvers) if self.pending else ""

    @property
    def summary(self) -> str:
        return self.preview.summary if self.preview else self.action

    @property
    def left_undone(self) -> str:
        """What follows a no. Permission was never Homebase's to give, so it does not speak of itself."""
        if self.declared.asks_leave:
            return f"Not allowed: {self.summary.partition(' ')[2]}."
        return f"I didn't {self.summary}."

    @property
    def details(self) -> tuple[tuple[str, str], ...]:
        return self.preview.details if self.preview else ()

    @property
    def unabridged(self) -> tuple[str, ...]:
        """The lines of a message that the summary cuts short. Nobody is asked for a yes without them."""
        body = self.args.get("body", "") if self.declared.sends and self.preview else ""
        return () if one_line(body) in self.summary else tuple(filter(str.strip, body.splitlines()))

    @property
    def instead(self) -> Followup | None:
        """What Homebase offers in this step's place, or to follow it."""
        if self.outcome in ("waiting", "held"):
            return next((concern.instead for concern in self.concerns if concern.instead), None)
        return self.result.instead if self.result and self.outcome in ("done", "suggested") else None

    @property
    def due_at(self) -> datetime | None:
        """When a scheduled step goes, or is tried again."""
        return self.retry_at or (datetime.fromisoformat(self.args["at"]) if "at" in self.args else None)

    @property
    def can_undo(self) -> bool:
        return self.outcome == "scheduled" or (
            self.outcome == "done" and bool(self.result and self.result.reversal)
        )

    def declining(self, reason: str | None) -> "Step":
        """A copy that says why what was just tried changed nothing. With no reason, it did count."""
        return self.model_copy(update={"declined": reason})

    def awaits(self, name: str | None) -> bool:
        """Whether this person's yes is still wanted."""
        return name not in self.approved_by and any(name in need.approvers for need in self.pending)

    def involves(self, name: str | None) -> bool:
        return name in (self.person, *self.also_asked_by, *self.approved_by) or self.awaits(name)

    def is_secret_from(self, name: str | None) -> bool:
        """Whether a secret hides it from this person. It never hides from its asker or its approvers."""
        return bool(self.secret and self.secret.hides_from(name)) and not self.involves(name)

    def kept_from_besides(self, name: str | None) -> list[str]:
        """Those to whom this approver must not mention it."""
        return [other for other in self.secret.kept_from if other != name] if self.secret else []

    def is_open_to(self, name: str | None, adults: tuple[str, ...]) -> bool:
        """Its asker and those who are asked may read it. So may an adult from whom it is no secret."""
        return self.involves(name) or (name in adults and not self.is_secret_from(name))

    def seen_by(self, name: str | None, adults: tuple[str, ...]) -> "Step":
        """The step as this person may see it: without its words and contents, unless it is open to them."""
        if name == self.person:
            return self
        if self.is_open_to(name, adults):
            # What a read found was sifted for its asker alone, and the rest of their sentence may ask for
            # things that are kept from a child.
            result = None if self.declared.reads else self.result
            return self.model_copy(update={"result": result, "words": self.words if name in adults else ""})
        preview = Preview(summary=f"{self.declared.doing} (private)")
        hidden: dict[str, Any] = dict.fromkeys(("question", "widening", "result", "secret"))
        hidden |= {"words": "", "because": ""}
        hidden["approvals"] = [yes.model_copy(update={"reason": ""}) for yes in self.approvals]
        return self.model_copy(
            update=hidden
            | {"args": {}, "preview": preview, "concerns": [], "withheld": [], "near_misses": []}
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "action": self.action,
            "args": self.args,
            "after": self.after,
            "judgment": self.judgment,
            "verdict": self.verdict,
            "approvers": self.approvers,
            "needs": self.needs,
            "outcome": self.outcome,
            "person": self.person,
            "summary": self.summary,
            "because": self.because,
            "approved_by": sorted(self.approved_by),
            "expires": self.expires_at.isoformat() if self.expires_at and self.outcome == "waiting" else None,
            "link": self.result.link if self.result else None,
            "declined": self.declined,
            "kept_from": list(self.secret.kept_from) if self.secret else [],
        }
