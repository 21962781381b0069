"""The family's files: the actions and their arguments."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from homebase.declarations import (
    LOOKING,
    Action,
    Args,
    Domain,
    Effect,
    InRules,
    Intent,
    Noun,
    Path,
    Prose,
    Search,
    Tier,
    as_list,
)


class ReadFile(Args):
    path: Path


class WriteFile(ReadFile):
    text: Prose
    append: bool = False


class PickFiles(Args):
    paths: Annotated[list[Path], BeforeValidator(as_list), Field(min_length=1)]


FILES = Domain(
    "file",
    __name__,
    position=3,
    nouns=(
        Noun(
            "file",
            "[family|household] (file+|document+), doc+, paperwork",
            reading="read, use, avoid",
            spares={"change": "archive, delete"},
        ),
    ),
    records="file archived",
)

ACTIONS = (
    Action(
        "file.find",
        FILES,
        Search,
        Tier.DO,
        "find files",
        LOOKING,
        tool=".tools:FindFiles",
        resolve=".resolve:find_files",
        reads=True,
        slots="query",
        rules=InRules("find", broad=False, side_door_to="file.read"),
    ),
    Action(
        "file.read",
        FILES,
        ReadFile,
        Tier.DO,
        "read files",
        LOOKING,
        tool=".tools:ReadOneFile",
        resolve=".resolve:read_file",
        reads=True,
        slots="path",
        needs="path",
    ),
    Action(
        "file.write",
        FILES,
        WriteFile,
        Tier.ASK,
        "write files",
        "It changes the family's records.",
        tool=".tools:WriteOneFile",
        resolve=".resolve:write_file",
        other_intents={"file.append": Intent(".resolve:write_file", "path text", "text", "add to a note")},
        slots="path text",
        needs="text",
        rules=InRules("add, write, save"),
    ),
    Action(
        "file.archive",
        FILES,
        PickFiles,
        Tier.ASK,
        "archive files",
        "Someone may look for them where they were.",
        tool=".tools:ArchiveFiles",
        resolve=".resolve:put_away",
        slots="path",
        needs="path",
        rules=InRules("archive"),
        effect=Effect("archived"),
    ),
    Action(
        "file.delete",
        FILES,
        PickFiles,
        Tier.SUGGEST,
        "delete files",
        "A deleted file is gone for good.",
        tool=".tools:DeleteFiles",
        resolve=".resolve:put_away",
        slots="path",
        needs="path",
        rules=InRules("delete, remove"),
        effect=Effect("removed"),
    ),
)
