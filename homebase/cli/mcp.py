"""Letting another assistant act for one person."""

import os
from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from homebase.cli import display
from homebase.cli.command import SERVICES, Invocation, command, subcommands
from homebase.common.errors import NotAllowed

if TYPE_CHECKING:
    from homebase.session import Session

TOKEN_VARIABLE = "HOMEBASE_MCP_TOKEN"
mcp = subcommands("mcp", SERVICES, "Offer Homebase's actions to another assistant over MCP (stdio).")


@command(mcp, None)
def serve(run: Invocation) -> None:
    """Serve on standard input and output, as the holder of HOMEBASE_MCP_TOKEN."""
    import asyncio

    home, guest, secret = run.open(running=True), run.guest, os.environ.get(TOKEN_VARIABLE)

    def sign_in() -> tuple["Session", str]:
        if secret:
            token = guest.assistants.holder(secret)
            return home.session(token.person), token.label
        session = home.session(run.acting_as) if run.acting_as else run.session
        if session.person is None or guest.pins.needed(session.person):
            raise NotAllowed(f"Set {TOKEN_VARIABLE} to a token. `homebase mcp token --as NAME` makes one.")
        return session, "an assistant"

    named = run.acting_as and guest.member(run.acting_as)
    holder = sign_in()[0].person
    if named and named != holder:
        raise NotAllowed(f"That token is {holder}’s. Leave out --as.")
    from homebase.mcp_server import serve as serve_mcp  # slow to load, so only once the token is good

    with suppress(KeyboardInterrupt):
        asyncio.run(serve_mcp(home, sign_in))


@command(mcp, "token")
def issue(
    run: Invocation,
    label: Annotated[str, typer.Option(help="The assistant's name, for the log.")] = "an assistant",
    child: Annotated[
        str | None, typer.Option("--for", metavar="CHILD", help="Act for this child, not for you.")
    ] = None,
) -> None:
    """Make a token that acts for one person. It is shown once."""
    session = run.named
    token, secret = session.assistants.issue(session.member(child or session.person or ""), label)
    run.emit(
        asdict(token) | {"token": secret},
        f"Have the assistant run `homebase mcp --home {run.folder.root}` with this in its environment:",
        display.styled(f"{TOKEN_VARIABLE}={secret}", "bold"),
        f"`homebase mcp revoke {token.id}` ends it.",
    )


@command(mcp, "tokens")
def tokens(run: Invocation) -> None:
    """List the tokens that are in force."""
    found = run.guest.assistants.tokens()
    rows = ((token.id, token.label, token.person) for token in found)
    run.emit(
        list(map(asdict, found)), display.table(("ID", "Assistant", "Acts for"), rows, "There are no tokens.")
    )


@command(mcp, "revoke")
def revoke(
    run: Invocation, token: Annotated[int, typer.Argument(metavar="ID", help="A token's id.")]
) -> None:
    """End a token at once, even for an assistant that is connected."""
    run.session.assistants.revoke(token)
    run.emit({"revoked": token}, display.marked("done", f"Token {token} is revoked."))
