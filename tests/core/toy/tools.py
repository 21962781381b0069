"""The toy actions' tools. None knows of rules, secrets, forms or MCP, but for one look at the view."""

from dataclasses import replace

from homebase.actions.toolkit.tool import ActingTool
from homebase.authority.steps import Preview, Result, Reversal
from homebase.common.records import Task

from . import PLANTS


class Jot(ActingTool):
    def preview(self, args, call):
        return Preview(summary=f"jot {args.name}")

    def run(self, args, call):
        number = call.store.tasks.put(Task(0, args.name, None, None, None))
        tick_off = Reversal(action="task.done", args={"title": args.name, "id": number})
        return Result(text="Jotted.", data={"id": number}, reversal=tick_off)


class RetitleTask(ActingTool):
    def preview(self, args, call):
        return Preview(summary=f"retitle task {args.id} as {args.new_title}")

    def run(self, args, call):
        task = call.store.tasks.get(args.id)
        call.store.tasks.put(replace(task, title=args.new_title))
        back = Reversal(action="task.retitle", args={"id": args.id, "new_title": task.title})
        return Result(text="Retitled.", reversal=back)


class Idle(ActingTool):
    """For an action of which only the verdict matters."""

    def preview(self, args, call):
        return Preview(summary="do nothing")

    def run(self, args, call):
        return Result(text="Nothing changed.")


def _plants(call):
    return (call.store.db.get("plants") or "").splitlines()


class ListPlants(ActingTool):
    def preview(self, args, call):
        return Preview(summary="list the plants")

    def run(self, args, call):
        shown = (name for name in _plants(call) if not call.view.is_secret(PLANTS, name))
        return Result(text="Plants:", lines=tuple(shown))


class AddPlant(ActingTool):
    def preview(self, args, call):
        return Preview(summary=f"add the plant {args.name}")

    def run(self, args, call):
        call.store.db.set("plants", "\n".join([*_plants(call), args.name]))
        return Result(text="Added.", data={"id": args.name})
