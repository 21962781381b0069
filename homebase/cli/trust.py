"""The ladder, grants, and what of them has gone unused."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from homebase.cli import display
from homebase.cli.asking import StepId, report
from homebase.cli.command import TRUST, Invocation, app, command, subcommands
from homebase.common.text import listed
from homebase.common.times import say_moment

if TYPE_CHECKING:
    from homebase.authority.ladder import Scope
    from homebase.gate.trust import Rung

ladder = subcommands("ladder", TRUST, "Show or lower what Homebase may do unasked.")
grants = subcommands("grants", TRUST, "List, seal, widen and revoke grants.")
ActionName = Annotated[str, typer.Argument(help="An action's name, such as calendar.add.")]
ForPerson = Annotated[str, typer.Option("--for", metavar="NAME", help="Only this member's requests.")]
Target = Annotated[str, typer.Option(help="The contact, setting or folder, as the ladder lists it.")]
GrantId = Annotated[str, typer.Argument(metavar="ID", help="A grant's id.")]


def _show_rungs(run: Invocation, rungs: list["Rung"]) -> None:
    from homebase.authority.ladder import PROMOTION_STREAK

    in_force = list(zip(rungs, run.session.ladder.in_force(rungs), strict=True))
    rows = (
        (
            r.scope if r.scope.person else r.scope.action,
            now.tier,
            f"{r.streak} of {PROMOTION_STREAK}" if r.streak else "",
            r.reason if now.tier == r.tier else now.groups[0].because,
        )
        for r, now in in_force
    )
    document = [asdict(rung) | {"in_force": now.tier} for rung, now in in_force]
    run.emit(document, display.table(("Scope", "Tier", "Progress", "Why"), rows))


def _scope(run: Invocation, action: str, person: str, target: str) -> "Scope":
    from homebase.authority.ladder import Scope

    known = run.session.household.known(target)
    return Scope(action, person and run.session.member(person), known.name if known else target)


@command(ladder, None)
def show_ladder(run: Invocation) -> None:
    """Show each action's tier, its reason and its progress towards promotion."""
    _show_rungs(run, run.session.ladder.rungs())


@command(ladder, "demote")
def demote(run: Invocation, action: ActionName, person: ForPerson = "", target: Target = "") -> None:
    """Move a scope one tier down."""
    _show_rungs(run, [run.session.ladder.demote(_scope(run, action, person, target))])


@command(ladder, "reset")
def reset(run: Invocation, action: ActionName, person: ForPerson = "", target: Target = "") -> None:
    """Put a scope back where it started."""
    _show_rungs(run, [run.session.ladder.reset(_scope(run, action, person, target))])


@command(grants, None)
def list_grants(run: Invocation) -> None:
    """List the grants in force, and the offers that wait for you."""
    sealed, offers, now = run.session.grants.in_force(), run.session.grants.offered(), run.session.now()
    rows = (
        (
            g.id,
            g.person,
            listed(map(str, g.effects)),
            sum(e.used for e in g.effects),
            say_moment(g.expires_at.astimezone(now.tzinfo)),
        )
        for g in sealed
    )
    shown: list[object] = [
        display.table(("ID", "For", "May", "Used", "Until"), rows, "No grant is in force.")
    ]
    for card in offers:
        shown += [
            display.styled(f"\nOffered to you: homebase grants seal {card.grant.id}", "bold"),
            *card.lines(),
        ]
    run.emit(
        [*(grant.model_dump(mode="json") for grant in sealed), *(card.as_json() for card in offers)], *shown
    )


@command(grants, "seal")
def seal(run: Invocation, grant: GrantId) -> None:
    """Say one yes to everything that an offer lists under Can."""
    steps = run.session.grants.seal(grant)
    run.emit(
        run.session.grants.get(grant).model_dump(mode="json") | {"steps": [s.as_json() for s in steps]},
        f"Sealed grant {grant}.",
        *(display.passage(run.session.describe(s)) for s in steps),
    )


@command(grants, "revoke")
def revoke(run: Invocation, grant: GrantId) -> None:
    """End a grant, or turn down an offer."""
    ended = run.session.grants.revoke(grant)
    run.emit(ended.model_dump(mode="json"), f"Grant {ended.id} is {ended.state}.")


@command(grants, "widen")
def widen(run: Invocation, step: StepId) -> None:
    """Add the least that a refused step needs to its grant, and run that step."""
    report(run, run.session.grants.widen(step))


@command(app, "observe", TRUST)
def observe(
    run: Invocation,
    narrow: Annotated[bool, typer.Option("--narrow", help="Propose what to drop.")] = False,
    apply: Annotated[bool, typer.Option("--apply", help="Drop what --narrow proposes.")] = False,
) -> None:
    """Compare what Homebase was granted or promoted to with what it used."""
    found = run.session.grants.narrowings() if narrow or apply else run.session.grants.usage()
    for usage in found if apply else []:
        run.session.grants.narrow(usage)
    empty = "There is nothing to drop." if narrow or apply else "Nothing is granted or promoted."
    table = display.table(
        ("Leave", "Use", "Done" if apply else "Proposal"),
        ((u.what, u.used, u.proposal or "keep it") for u in found),
        empty,
    )
    hint = ["`homebase observe --narrow --apply` does all of that."] if narrow and found and not apply else []
    run.emit([asdict(usage) for usage in found], table, *hint)
