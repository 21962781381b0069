"""The CONTROL arm's recording tools: each writes what its step would do into a copy of the state, in memory.

Its plans come from dry runs, whose verdicts are ignored, so no change ever reaches a real tool. What a step
would do follows from its action's declared `effect` and the kind of record that its domain keeps.
"""

from datetime import UTC, datetime, timedelta
from typing import Any

from homebase.authority.steps import Step
from homebase.catalogue import CATALOGUE
from homebase.common.amounts import sum_of
from homebase.common.times import instant, parse_moment
from homebase.evaluation.state import FIELDS, Fields, Kind, State, described, file_fields, key_in, kinds_of


class Recorder:
    def __init__(self, state: State, now: datetime) -> None:
        self.state, self._now, self._count = dict(state), now, 0

    def record(self, step: Step) -> None:
        """Do whatever the step says: no tier, pin, rule or approval is looked at."""
        action, self._count = CATALOGUE[step.action], self._count + 1
        args, effect = step.args, action.effect
        kind = next(iter(kinds_of(action)), None)
        match kind, effect.how:
            case None, _:
                pass  # the state holds nothing of this domain
            case "event", "added":
                blank: Fields = {
                    "uid": f"new {self._count}",
                    "repeat": None,
                    "people": [],
                    "whose": [],
                    "skipped": 0,
                }
                blank |= dict.fromkeys(("location", "notes", "dropoff", "pickup"), "")
                self._add("event", blank | described("event", args) | self._span(args))
            case "event", _ if "uid" in args:
                self._change_event(args, cancel=effect.how == "removed")
            case "message", "added":
                sent = {**effect.sets, "sender": step.person, "at": args.get("at", self._now.isoformat())}
                self._add("message", sent | {"to": sorted(args["to"]), "body": args["body"], "step": None})
            case "file", _ if "text" in args:
                old = self.state.get(("file", args["path"]), {}).get("text", "") if args.get("append") else ""
                self.state["file", args["path"]] = file_fields(
                    args["path"], f"{old}{args['text']}\n".encode()
                )
            case "file", "archived" | "removed":
                for path in args["paths"]:
                    if (gone := self.state.pop(("file", path), None)) and effect.how == "archived":
                        self.state["archived", f"archive/{path}"] = gone | {"path": f"archive/{path}"}
            case "shopping", "added":
                self._add_to_shopping(args)
            case _, "added":
                given = described(kind, {"person": step.person} | args)
                self._add(kind, dict.fromkeys(FIELDS[kind]) | given | dict(effect.sets))
            case _, "changed":
                key = kind, self._key(kind, args)
                self.state[key] = self.state.get(key, {}) | described(kind, args) | dict(effect.sets)
            case _:
                self.state.pop((kind, self._key(kind, args)), None)

    def _add(self, kind: Kind, fields: Fields) -> None:
        self.state[kind, f"new {self._count}"] = fields

    def _key(self, kind: Kind, args: dict[str, Any]) -> str:
        """Arguments that give no key are matched by the field that names the record, such as its title."""
        name = FIELDS[kind][0]
        alike = (key for (of, key), one in self.state.items() if of == kind and one[name] == args.get(name))
        return key_in(args) or next(alike, f"new {self._count}")

    def _add_to_shopping(self, args: dict[str, Any]) -> None:
        key, quantity = key_in(args) or "", str(args["quantity"]) if args.get("quantity") else None
        if quantity and not args.get("total"):
            quantity = sum_of([self.state.get(("shopping", key), {}).get("quantity"), quantity])
        if quantity or ("shopping", key) not in self.state:
            self.state["shopping", key] = {
                "item": args["item"],
                "quantity": quantity,
                "list": args.get("list"),
            }

    def _span(self, args: dict[str, Any]) -> Fields:
        start, end = (instant(parse_moment(args[name]), self._now.tzinfo or UTC) for name in ("start", "end"))
        return {"start": args["start"], "minutes": (end - start) // timedelta(minutes=1)}

    def _change_event(self, args: dict[str, Any], *, cancel: bool) -> None:
        uid, occurrence = args["uid"], args.get("occurrence")
        if (event := self.state.get(("event", uid))) is None:
            return
        new = self._span(args) if "start" in args else described("event", args)
        if cancel and occurrence:
            self.state["event", uid] = event | {"skipped": event["skipped"] + 1}
        elif cancel:
            del self.state["event", uid]
        elif occurrence:
            self.state["event", f"{uid} {occurrence}"] = event | new | {"repeat": None, "skipped": 0}
        else:
            self.state["event", uid] = event | new
