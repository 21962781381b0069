"""People, PINs, orders and what Homebase remembers."""

from dataclasses import asdict
from typing import Annotated, Literal

import typer

from homebase.actions.orders import MARK_ORDER
from homebase.cli import display, prompts
from homebase.cli.asking import report
from homebase.cli.command import DAILY, FAMILY, Invocation, app, command, subcommands

people = subcommands("people", FAMILY, "List, add and remove members and contacts.")
orders = subcommands("orders", DAILY, "List prepared orders, and mark them placed or arrived.")
Name = Annotated[str, typer.Argument(help="The person's name.")]
Role = Literal["adult", "child"]
Progress = Literal["ordered", "arrived", "dropped"]


@command(people, None)
def list_people(
    run: Invocation,
    sign: Annotated[
        bool, typer.Option("--sign", help="Put household.yaml's changes to people in force.")
    ] = False,
) -> None:
    """List members and contacts, and changes that await a signature."""
    signed = run.session.people.sign() if sign else []
    everyone, unsigned = run.guest.household.everyone, run.guest.people.unsigned()
    rows = (
        (e.name, getattr(e, "role", "contact"), ", ".join(e.aliases), e.email or e.phone) for e in everyone
    )
    run.emit(
        {"people": [e.model_dump(mode="json") for e in everyone], "signed": signed, "unsigned": unsigned},
        display.table(("Name", "Is", "Also called", "Address"), rows),
        *(display.marked("done", f"Signed: {change}") for change in signed),
        *(
            display.marked("waiting", f"Not in force until an adult signs (--sign): {change}")
            for change in unsigned
        ),
        *filter(None, [run.guest.people.rename_caution()]),
    )


@command(people, "add")
def add_person(
    run: Invocation,
    name: Name,
    email: Annotated[str | None, typer.Option(help="Their email address.")] = None,
    phone: Annotated[str | None, typer.Option(help="Their phone number.")] = None,
    address: Annotated[str | None, typer.Option(help="Their street address.")] = None,
    alias: Annotated[list[str] | None, typer.Option(help="What the family calls them; may repeat.")] = None,
    role: Annotated[Role | None, typer.Option(help="Makes them a member instead of a contact.")] = None,
) -> None:
    """Save a contact or a new member."""
    session = run.adult("change people and contacts")
    offered = role == "child" and not session.demo
    pin = prompts.new_pin(name, optional=True) if offered else ""
    entry = session.people.save(
        {"name": name, "email": email, "phone": phone, "address": address, "aliases": alias, "role": role}
    )
    if pin:
        session.pins.set(entry.name, pin)
    run.emit(
        entry.model_dump(mode="json"),
        display.marked("done", f"Saved {entry.name}."),
        *filter(None, [offered and not pin and session.pins.caution()]),
    )


@command(people, "remove")
def remove_person(run: Invocation, name: Name) -> None:
    """Remove a contact or a member. Their messages and their part of the log stay."""
    run.session.people.remove(name)
    run.emit({"removed": name}, display.marked("done", f"Removed {name}."))


@command(app, "pin", FAMILY)
def set_pin(
    run: Invocation,
    name: Name,
    recover: Annotated[
        bool, typer.Option("--recover", help="Use the recovery code instead of an adult's PIN.")
    ] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take a child's PIN away.")] = False,
) -> None:
    """Set a member's PIN, as any adult or with the recovery code."""
    member = run.guest.member(name)
    if remove:
        run.named.pins.remove(member)
        gone = display.marked("done", f"{member} has no PIN now.")
        return run.emit({"person": member}, gone, *filter(None, [run.session.pins.caution()]))
    if recover:
        code = prompts.read_secret("The recovery code")
        fresh = run.guest.pins.recover(member, prompts.new_pin(member), code)
        return run.emit(
            {"person": member, "recovery_code": fresh},
            f"Done. The old code is used up; keep this one: {fresh}",
        )
    run.named.pins.set(member, prompts.new_pin(member))
    return run.emit({"person": member}, display.marked("done", f"{member}’s PIN is set."))


@command(orders, None)
def list_orders(run: Invocation) -> None:
    """List the orders that Homebase prepared."""
    from pydantic_core import to_jsonable_python

    found, money = run.session.look().orders(), run.session.household.money
    rows = ((o.id, f"{o.quantity} × {o.item}", money(o.amount) if o.amount else "", o.state) for o in found)
    # Beneath the table, which would fold a link into pieces that cannot be clicked.
    links = (f"To pay for {o.id}: {o.link}" for o in found if o.state == "prepared")
    empty = 'No order has been prepared. Try `homebase ask "order diapers"`.'
    run.emit(to_jsonable_python(found), display.table(("ID", "What", "Total", "State"), rows, empty), *links)


@command(orders, "mark")
def mark_order(
    run: Invocation,
    order: Annotated[int, typer.Argument(metavar="ID", help="An order's id.")],
    state: Annotated[Progress, typer.Argument(help="What has happened to it.")],
    amount: Annotated[str | None, typer.Option(help="What was really paid.")] = None,
) -> None:
    """Record that you placed an order, or that it arrived."""
    report(run, run.session.by_hand(MARK_ORDER.name, {"order": order, "state": state, "amount": amount}))


@command(app, "memories", FAMILY)
def memories(
    run: Invocation, forget: Annotated[int | None, typer.Option(metavar="ID", help="Forget this one.")] = None
) -> None:
    """Show what Homebase remembers from remarks."""
    from homebase.agent.memories import describe

    if forget is not None:
        run.session.memories.forget(forget)
    kept = run.session.memories.listed()
    rows = ((memory.id, describe(memory)) for memory in kept)
    run.emit(
        [asdict(memory) for memory in kept],
        display.table(("ID", "Remembered"), rows, "Homebase remembers nothing."),
    )
