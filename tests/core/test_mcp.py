"""The MCP server, as a real process driven by the official client."""

import re
import subprocess
import sys

from jsonschema import Draft202012Validator
from mcp import Client, StdioServerParameters

from homebase.catalogue import CATALOGUE
from tests.helpers import add_files, changes, edit_household, state, write_rules

SERVER = ["-m", "homebase", "mcp", "--home"]


def connect(home, *options, **environment):
    arguments = [*SERVER, str(home.folder.root), *options]
    return Client(StdioServerParameters(command=sys.executable, args=arguments, env=environment))


async def test_an_assistant_acts_for_one_person_under_the_same_rules(home):
    write_rules(home, "Mia can't change the pantry counts.")
    add_files(home, "notes/list.md")
    before = state(home)
    async with connect(home, "--as", "Mia", "--now", "2026-03-02T10:00") as client:

        async def call(name, **args):
            result = await client.call_tool(name, args)
            return result.structured_content or {"outcome": "error"}

        offered = {tool.name for tool in (await client.list_tools()).tools}
        actions = {name.replace(".", "_") for name, action in CATALOGUE.items() if not action.by_hand}
        assert offered == actions | {"step_status", "find_dates"}
        assert (await call("shopping.list"))["outcome"] == "error"
        assert "rice" in (await call("shopping_list"))["reply"]
        assert (await call("pantry_set", item="coffee", count=0))["outcome"] == "refused"
        assert (await call("file_delete", paths=["notes/list.md"]))["outcome"] == "suggested"
        assert (await call("file_read", path="../household.yaml"))["outcome"] == "refused"
        vet = await call("calendar_add", title="Vet", start="2026-03-05T15:00")
        assert (vet["outcome"], vet["approvers"]) == ("waiting", ["Dana", "Sam"])
        assert (await call("approve", id=vet["id"]))["outcome"] == "error"
        assert (await call("shopping_add", item="sweets", origin="hand", person="Dana"))[
            "outcome"
        ] == "refused"
        assert changes(before, home) == {}

        assert (await call("message_send", to=["mom"], body="Hi"))["args"]["to"] == ["Dana"]
        home.approve(vet["id"], "Dana")
        assert (await call("step_status", id=vet["id"]))["outcome"] == "done"
        assert (await call("undo", step=vet["id"]))["outcome"] == "refused"
    assert {(entry.person, entry.origin) for entry in home.log.entries("Dana") if entry.step} == {
        ("Mia", "mcp")
    }


def keywords_of(schema):
    yield from schema
    inner = [
        *schema.get("properties", {}).values(),
        *schema.get("$defs", {}).values(),
        *schema.get("anyOf", ()),
    ]
    for each in filter(None, [*inner, schema.get("items")]):
        yield from keywords_of(each)


async def test_names_and_schemas_are_those_that_a_strict_client_takes(home):
    async with connect(home, "--as", "Mia") as client:
        schemas = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
    known = {*Draft202012Validator.VALIDATORS, "title", "description", "default", "$defs"}
    for name, schema in schemas.items():
        assert re.fullmatch("[a-zA-Z0-9_-]{1,64}", name)
        Draft202012Validator.check_schema(schema)
        assert set(keywords_of(schema)) <= known, name
    takes = Draft202012Validator(schemas["pantry_set"]).is_valid
    assert [takes({"item": "rice", "count": count}) for count in (-1, 0, 1.5, 10**9)] == [
        False,
        True,
        True,
        False,
    ]


async def test_revoking_a_token_stops_a_connected_assistant(real_home):
    token, secret = real_home.session("Sam").assistants.issue("Sam", "the kitchen speaker")
    async with connect(real_home, HOMEBASE_MCP_TOKEN=secret) as client:
        assert (await client.call_tool("shopping_add", {"item": "milk"})).structured_content[
            "person"
        ] == "Sam"
        real_home.session("Dana").assistants.revoke(token.id)
        assert (await client.call_tool("shopping_add", {"item": "eggs"})).is_error
    assert state(real_home)["shopping"] == ["rice", "milk"]
    assert not any(
        secret.encode() in path.read_bytes() for path in real_home.folder.root.glob("homebase.db*")
    )


def test_an_adult_of_a_real_home_cannot_be_acted_for_without_a_token(real_home):
    command = [sys.executable, *SERVER, real_home.folder.root, "--as", "Sam"]
    refused = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert refused.returncode == 1 and "homebase mcp token" in refused.stderr and refused.stdout == ""


def test_a_change_of_role_voids_the_persons_tokens(real_home):
    real_home.session("Sam").assistants.issue("Mia", "homework helper")
    edit_household(real_home, "name: Mia, role: child", "name: Mia, role: adult")
    real_home.session("Dana").people.sign()
    assert real_home.session().assistants.tokens() == []
