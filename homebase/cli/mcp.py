"""Letting another assistant act for one person."""

import os
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated

import typer

from homebase.cli import display
from homebase.cli.command import SERVICES, Invocation, command, subcommands
from homebase.common.errors import NotAllowed

TOKEN_VARIABLE = "HOMEBASE_MCP_TOKEN"
mcp = subcommands("mcp", SERVICES, "Offer Homebase's actions to another assistant over MCP (stdio).")


@command(mcp, None)
def serve(run: Invocation) -> None:
    """Serve on standard input and output, as the holder of HOMEBASE_MCP_TOKEN."""
    import asyncio

    from homebase.services.identity.assistants import Token

    home, secret = run.open(running=True), os.environ.get(TOKEN_VARIABLE)

    def token() -> Token:
        if secret:
            return home.assistants.holder(secret)
        person = home.member(run.acting_as) if run.acting_as else run.person
        if person is None or home.pins.needed(person):
            raise NotAllowed(f"Set {TOKEN_VARIABLE} to a token. `homebase mcp token --as NAME` makes one.")
        return Token(0, person, "an assistant")

    if run.acting_as and home.member(run.acting_as) != token().person:
        raise NotAllowed(f"That token is {token().person}’s. Leave out --as.")
    token()
    from homebase.mcp_server import serve as serve_mcp  # slow to load, so only once the token is good

    with suppress(KeyboardInterrupt):
        asyncio.run(serve_mcp(home, token))


@command(mcp, "token")
def issue(
    run: Invocation,
    label: Annotated[str, typer.Option(help="The assistant's name, for the log.")] = "an assistant",
    child: Annotated[
        str | None, typer.Option("--for", metavar="CHILD", help="Act for this child, not for you.")
    ] = None,
) -> None:
    """Make a token that acts for one person. It is shown once."""
    adult = run.named_person
    token, secret = run.home.assistants.issue(run.home.member(child or adult), label, adult)
    run.emit(
        asdict(token) | {"token": secret},
        f"Have the assistant run `homebase mcp --home {run.home.folder.root}` with this in its environment:",
        display.styled(f"{TOKEN_VARIABLE}={secret}", "bold"),
        f"`homebase mcp revoke {token.id}` ends it.",
    )


@command(mcp, "tokens")
def tokens(run: Invocation) -> None:
    """List the tokens that are in force."""
    found = run.home.assistants.tokens()
    rows = ((token.id, token.label, token.person) for token in found)
    run.emit(
        list(map(asdict, found)), display.table(("ID", "Assistant", "Acts for"), rows, "There are no tokens.")
    )


@command(mcp, "revoke")
def revoke(
    run: Invocation, token: Annotated[int, typer.Argument(metavar="ID", help="A token's id.")]
) -> None:
    """End a token at once, even for an assistant that is connected."""
    run.home.assistants.revoke(token, run.person)
    run.emit({"revoked": token}, display.marked("done", f"Token {token} is revoked."))
