"""The family's files: the actions and their arguments."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from homebase.declarations import LOOKING, Action, Args, Domain, Path, Prose, Search, Tier, as_list


class ReadFile(Args):
    path: Path


class WriteFile(ReadFile):
    text: Prose
    append: bool = False


class PickFiles(Args):
    paths: Annotated[list[Path], BeforeValidator(as_list), Field(min_length=1)]


FILES = Domain("file", __name__, position=3)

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
        other_intents={"file.append": ".resolve:write_file"},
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
    ),
)
