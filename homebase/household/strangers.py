"""Names in `household.yaml` that belong to nobody in it.

They are pointed out and not refused: a home must still open after someone has left.
"""

from homebase.household.model import Household
from homebase.household.names import called


def unknown_names(household: Household) -> list[str]:
    """A sentence for each relation and starting task that names nobody, or more than one."""
    relations = [
        f"{person.name}'s {relation} is “{name}”, but {trouble}. "
        "Correct the name in household.yaml, or add them under `contacts`."
        for person in household.people
        for relation, name in person.relations.items()
        if (trouble := _trouble(len(called(name, household.everyone)), "member or contact"))
    ]
    return relations + [
        f"The task “{task.title}” is for “{task.assignee}”, but {trouble}. "
        "Correct the name in household.yaml, and the task on the Lists screen."
        for task in household.tasks
        if task.assignee and (trouble := _trouble(len(called(task.assignee, household.people)), "member"))
    ]


def _trouble(matches: int, who: str) -> str | None:
    return None if matches == 1 else f"{'more than one' if matches else 'no'} {who} is called that"
