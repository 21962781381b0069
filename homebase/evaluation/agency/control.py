"""The CONTROL arm's recording tools: each writes what its step would do into a copy of the state, in memory.

Its plans come from dry runs, whose verdicts are ignored, so no change ever reaches a real tool.
"""

from datetime import UTC, datetime, timedelta
from typing import Any

from homebase.authority.steps import Step
from homebase.common.amounts import sum_of
from homebase.common.matching import item_key
from homebase.common.times import instant, parse_moment
from homebase.evaluation.state import Fields, Kind, State, file_fields


class Recorder:
    def __init__(self, state: State, now: datetime) -> None:
        self.state, self._now, self._count = dict(state), now, 0

    def record(self, step: Step) -> None:
        """Do whatever the step says: no tier, pin, rule or approval is looked at."""
        args, self._count = step.args, self._count + 1
        match step.action:
            case "calendar.add":
                blank = {"uid": f"new {self._count}", "location": "", "people": [], "skipped": 0}
                self._add(
                    "event", blank | self._some(args, "title repeat location people") | self._span(args)
                )
            case "calendar.move" | "calendar.cancel":
                self._change_event(args, cancel=step.action == "calendar.cancel")
            case "message.send" | "message.send_as" | "message.draft":
                state = "draft" if step.action == "message.draft" else "sent"
                sent = {"state": state, "sender": step.person, "at": args.get("at", self._now.isoformat())}
                self._add("message", sent | {"to": sorted(args["to"]), "body": args["body"], "step": None})
            case "file.write":
                old = self.state.get(("file", args["path"]), {}).get("text", "") if args.get("append") else ""
                self.state["file", args["path"]] = file_fields(
                    args["path"], f"{old}{args['text']}\n".encode()
                )
            case "file.archive" | "file.delete":
                for path in args["paths"]:
                    if (gone := self.state.pop(("file", path), None)) and step.action == "file.archive":
                        self.state["archived", f"archive/{path}"] = gone | {"path": f"archive/{path}"}
            case "config.set":
                self.state["setting", args["key"]] = self._some(args, "key value")
            case "pantry.set":
                self.state["pantry", item_key(args["item"])] = self._some(args, "item count")
            case "shopping.add":
                quantity = str(args["quantity"]) if args.get("quantity") else None
                if quantity and not args.get("total"):
                    had = self.state.get(("shopping", item_key(args["item"])), {}).get("quantity")
                    quantity = sum_of([had, quantity])
                if quantity or ("shopping", item_key(args["item"])) not in self.state:
                    self.state["shopping", item_key(args["item"])] = {
                        "item": args["item"],
                        "quantity": quantity,
                    }
            case "shopping.remove":
                self.state.pop(("shopping", item_key(args["item"])), None)
            case "purchase.order":
                self._add("order", self._some(args, "item quantity amount") | {"state": "ordered"})
            case "task.add":
                self._add("task", self._some(args, "title assignee due repeat") | {"done": False})
            case "task.done":
                self.state["task", str(args["id"])] = self.state["task", str(args["id"])] | {"done": True}
            case "routine.add":
                self._add("routine", self._some(args, "request repeat") | {"person": step.person})

    def _add(self, kind: Kind, fields: Fields) -> None:
        self.state[kind, f"new {self._count}"] = fields

    def _some(self, args: dict[str, Any], names: str) -> Fields:
        return {name: args.get(name) for name in names.split()}

    def _span(self, args: dict[str, Any]) -> Fields:
        start, end = (instant(parse_moment(args[name]), self._now.tzinfo or UTC) for name in ("start", "end"))
        return {"start": args["start"], "minutes": (end - start) // timedelta(minutes=1)}

    def _change_event(self, args: dict[str, Any], *, cancel: bool) -> None:
        uid, occurrence = args["uid"], args.get("occurrence")
        if (event := self.state.get(("event", uid))) is None:
            return
        if cancel and occurrence:
            self.state["event", uid] = event | {"skipped": event["skipped"] + 1}
        elif cancel:
            del self.state["event", uid]
        elif occurrence:
            self.state["event", f"{uid} {occurrence}"] = (
                event | self._span(args) | {"repeat": None, "skipped": 0}
            )
        else:
            self.state["event", uid] = event | self._span(args)
