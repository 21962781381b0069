"""Tools with so much to do that other writers must not wait for all of it."""

from abc import abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager

from homebase.authority.steps import Result
from homebase.tools.base import A, ActingTool, Call


class SlowTool(ActingTool[A]):
    @abstractmethod
    def prepared(self, args: A, call: Call) -> AbstractContextManager[Callable[[], Result]]:
        """Do the slow part, which changes nothing. What it gives does the rest, in a transaction."""

    def run(self, args: A, call: Call) -> Result:
        with self.prepared(args, call) as finish:
            return finish()
