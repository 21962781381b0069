"""Finding, reading, writing and archiving the family's files."""

from heapq import nsmallest
from itertools import chain, count
from pathlib import PurePosixPath
from typing import Any

from homebase.actions.files import PickFiles, ReadFile, WriteFile
from homebase.actions.toolkit.tool import ActingTool, Call, Tool
from homebase.authority.steps import Followup, Preview, Result, Reversal
from homebase.common.disk.encodings import decode
from homebase.common.disk.writing import write_atomically
from homebase.common.errors import BadInput, HomebaseError
from homebase.common.matching import keywords
from homebase.common.text import clean, counted, shorten
from homebase.declarations import Search
from homebase.storage.file_store import ARCHIVE
from homebase.visibility.files import VisibleFiles

_MOST_LISTED = 30
_MOST_LINES = 200
_MOST_IN_MIND = 5000  # a later "them" can mean this many files, and never only some of those found


def name_files(paths: list[str]) -> str:
    return paths[0] if len(paths) == 1 else counted(len(paths), "file")


def _within_limits(call: Call) -> str:
    return " that you may read" if call.view.files_are_sifted else ""


class FindFiles(ActingTool[Search]):
    def preview(self, args: Search, call: Call) -> Preview:
        return Preview(summary=f"look for “{args.query}” in the files" if args.query else "list the files")

    def run(self, args: Search, call: Call) -> Result:
        files = VisibleFiles(call.view, call.may_read)
        paths = self._matching(args.query, files) if args.query and keywords(args.query) else files.inside()
        if not paths:
            like = f" like “{args.query}”" if args.query else ""
            return Result(text=f"I found no file{like}{_within_limits(call)}.")
        more = [f"and {len(paths) - _MOST_LISTED} more"] if len(paths) > _MOST_LISTED else []
        return Result(
            text=f"I found {counted(len(paths), 'file')}:",
            lines=(*nsmallest(_MOST_LISTED, paths), *more),
            data={"paths": sorted(paths) if len(paths) <= _MOST_IN_MIND else []},
        )

    def _matching(self, query: str, files: VisibleFiles) -> set[str]:
        """By name, then by contents, then by part of the name."""
        return (
            files.closest(query, at_least=0.75)
            or files.containing(query)
            or files.closest(query, at_least=0.6)
        )


class ReadOneFile(ActingTool[ReadFile]):
    def complete(self, args: ReadFile, call: Call) -> ReadFile:
        return ReadFile(path=call.file_store.resolve(args.path))

    def preview(self, args: ReadFile, call: Call) -> Preview:
        return Preview(summary=f"read {args.path}", state=call.file_store.resolve(args.path))

    def run(self, args: ReadFile, call: Call) -> Result:
        if call.view.is_secret_file(args.path):
            raise HomebaseError(f"There is no file {args.path} in files/.")
        text = call.file_store.read(args.path)
        if text is None:
            return Result(
                text=f"{args.path} is not text, so open it here:",
                link=call.file_store.locate(args.path).as_uri(),
            )
        lines = clean(text).strip().splitlines()
        more = ["… the rest is in the file."] if len(lines) > _MOST_LINES else []
        return Result(
            text=f"{args.path}:" if lines else f"{args.path} is empty.", lines=(*lines[:_MOST_LINES], *more)
        )


class WriteOneFile(ActingTool[WriteFile]):
    def complete(self, args: WriteFile, call: Call) -> WriteFile:
        wanted = PurePosixPath(call.file_store.resolve(args.path))
        # Their words must not land in a file that is kept from them, nor show that there is one.
        names = chain([wanted], (wanted.with_stem(f"{wanted.stem}-{number}") for number in count(2)))
        path = next(name for name in map(str, names) if not call.view.is_secret_file(name))
        return args.model_copy(update={"path": path})

    def preview(self, args: WriteFile, call: Call) -> Preview:
        if call.file_store.locate(args.path).is_dir():
            raise BadInput(f"{args.path} is a folder. Give a file's name, like notes/list.md.")
        old = call.file_store.fingerprint(args.path)
        text = f"“{shorten(args.text)}”"
        summary = f"add {text} to {args.path}" if args.append else f"replace {args.path} with {text}"
        details = [("File", f"files/{call.file_store.resolve(args.path)}"), ("Text", args.text)]
        if old:
            details.append(("Old version", f"kept in files/{ARCHIVE}/"))
        return Preview(
            summary=summary if old else f"save {text} as {args.path}", details=tuple(details), state=old
        )

    def run(self, args: WriteFile, call: Call) -> Result:
        file_store, text, kept = call.file_store, args.text.rstrip("\n") + "\n", None
        if file_store.locate(args.path).exists():
            old = file_store.locate(args.path).read_bytes()
            if args.append and old:
                if file_store.read(args.path) is None:
                    raise HomebaseError(f"{args.path} is not text, so I can't add to it.")
                text = decode(old, args.path).removesuffix("\n") + "\n" + text
            kept = file_store.archive_name(args.path)
            write_atomically(file_store.locate(kept), old)
        write_atomically(file_store.locate(args.path), text)
        memo = {"path": args.path, "kept": kept, "written": file_store.fingerprint(args.path)}
        return Result(
            text=f"Saved {args.path}." + (f" The old version is at {kept}." if kept else ""),
            data={"paths": [args.path]},
            reversal=Reversal(action="file.write", args={"path": args.path}, memo=memo),
        )

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        path = memo["path"]
        if call.file_store.fingerprint(path) != memo["written"]:
            raise HomebaseError(f"{path} has changed since, so I left it alone.")
        restore = [(memo["kept"], path)] if memo["kept"] else []
        call.file_store.move_all([(path, call.file_store.archive_name(path)), *restore])


class _FilesTool(Tool[PickFiles]):
    verb: str

    def complete(self, args: PickFiles, call: Call) -> PickFiles:
        paths = list(dict.fromkeys(path for given in args.paths for path in self._expand(given, call)))
        if not paths:
            raise BadInput(f"There are no files in {', '.join(args.paths)}{_within_limits(call)}.")
        return PickFiles(paths=paths)

    def _expand(self, given: str, call: Call) -> list[str]:
        """The files in a folder, or else the one path."""
        path = call.file_store.resolve(given)
        if call.file_store.locate(path).is_dir():
            return sorted(VisibleFiles(call.view).inside("" if path == "." else f"{path}/"))
        return [] if call.view.is_secret_file(path) else [path]

    def preview(self, args: PickFiles, call: Call) -> Preview:
        return Preview(
            summary=f"{self.verb} {name_files(args.paths)}",
            details=(("Files", "\n".join(map(call.file_store.resolve, args.paths))),),
        )


class ArchiveFiles(_FilesTool, ActingTool[PickFiles]):
    verb = "archive"

    def run(self, args: PickFiles, call: Call) -> Result:
        moves = [(path, call.file_store.archive_name(path)) for path in args.paths]
        call.file_store.move_all(moves)
        return Result(
            text=f"Moved {name_files(args.paths)} to files/{ARCHIVE}/.",
            reversal=Reversal(action="file.archive", args={"paths": args.paths}, memo={"moves": moves}),
        )

    def undo(self, memo: dict[str, Any], call: Call) -> None:
        call.file_store.move_all([(new, old) for old, new in memo["moves"]])


class DeleteFiles(_FilesTool):
    verb = "delete"

    def bridge(self, args: PickFiles, call: Call) -> Result:
        them = "it" if len(args.paths) == 1 else "them"
        return Result(
            text=f"I can move {them} to the archive instead.",
            instead=Followup(label=f"Archive {them}", action="file.archive", args=args.as_json()),
        )
