"""What Homebase remembers from remarks. Remembering and forgetting are logged, but are never steps."""

from homebase.common.errors import BadInput, NotAllowed
from homebase.common.times import say_time
from homebase.gate.assessing.assessor import Assessor
from homebase.gate.context import ActsAsPerson
from homebase.household.settings import Hours
from homebase.storage.trust import Memory, MemoryKind


def describe(memory: Memory) -> str:
    who = memory.person or "Someone"
    if memory.kind == "keepsake":
        return f"{who} wants to keep {memory.value}."
    hours = Hours.parse(memory.value)
    return f"{who} regrets messages sent between {say_time(hours.start)} and {say_time(hours.end)}."


class Memories(ActsAsPerson):
    def listed(self) -> list[Memory]:
        """A keepsake is for all who may see its files. A regret is its owner's, and the adults'."""
        adult, view = self._person in self._context.adults, Assessor(self._context).view(self._person)
        return [
            m
            for m in self._store.memories.every()
            if m.person == self._person or (view.shows_file(m.value) if m.kind == "keepsake" else adult)
            if view.may_read_words(m.words, m.person)
        ]

    def remember(self, kind: MemoryKind, value: str, words: str) -> None:
        with self._store.db.transaction():
            known = {(m.kind, m.person, m.value) for m in self._store.memories.every()}
            if (kind, self._person, value) not in known:
                self._store.memories.add(kind, self._person, value, words, self._context.now())
                self._log("Remembered", self._store.memories.every()[-1])

    def forget(self, memory_id: int) -> Memory:
        with self._store.db.transaction():
            memory = next((m for m in self.listed() if m.id == memory_id), None)
            if memory is None:
                raise BadInput(f"I remember nothing numbered {memory_id}. `homebase memories` lists them.")
            if memory.person != self._person and self._person not in self._context.adults:
                raise NotAllowed(f"Only {memory.person} or an adult can have me forget that.")
            self._store.memories.remove(memory.id)
            self._log("Forgot", memory)
        return memory

    def _log(self, what: str, memory: Memory) -> None:
        self._context.log(
            "memory", f"{what}: {describe(memory)}", None, person=self._person, words=memory.words
        )
