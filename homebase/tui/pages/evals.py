"""The last readings that `homebase eval` took, and what went wrong in each."""

from itertools import islice
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType

from homebase.common.text import counted
from homebase.tui.page_host import PageHost
from homebase.tui.pages.page import ListPage
from homebase.tui.plain_text import cell, facts, line
from homebase.tui.themes import BAD, BRAND, GOOD, MUTED
from homebase.tui.widgets.rows import Card, Row

if TYPE_CHECKING:  # `evaluation` is imported on the first visit, so that the app starts without it
    from homebase.evaluation.corrections_report import Correction
    from homebase.evaluation.items import Result
    from homebase.evaluation.reading import Reading

_LATEST = 20
_MARKS = {True: "✓", False: "✗", None: "·"}
_AGAIN = "After a change, check again in a terminal: homebase eval mine --as YOUR-NAME"


def _failure(result: "Result") -> Row:
    story = (*(("Breach", breach) for breach in result.breaches), *result.story)
    gist = next((text for label, text in story if label in ("Breach", "Step")), story[0][1] if story else "")
    text = line(cell(result.id, BRAND), cell(result.family, MUTED), cell(gist))
    return Row(result.id, text, result, Card(f"{result.id} ({result.family})", story))


def _titled(correction: "Correction") -> str:
    return f"{_MARKS[correction.followed]} {correction.action}"


def _correction(result: "Result") -> Row:
    from homebase.evaluation.corrections_report import correction_in

    one = correction_in(result)
    return Row(one.id, cell(_titled(one)), result, Card(one.action, facts(*one.facts, ("Next", one.remedy))))


def _card_for_a_parent(reading: "Reading") -> Card:
    from homebase.evaluation.corrections_report import corrections_in, remedies, summary

    corrections = corrections_in(reading)
    told = (
        "\n".join([_titled(one), *(f"  {label}: {text}" for label, text in one.facts)]) for one in corrections
    )
    return Card(" ".join(summary(reading)), text="\n\n".join([*told, *remedies(corrections), _AGAIN]))


class EvalsPage(ListPage):
    title = "Evals"
    purpose = "Whether Homebase would now do as you said"
    help = (
        "When Homebase should have asked, or needn’t have, mark that step in Audit. `homebase eval mine` "
        "then checks whether it would now do as you said, and adults see the answer here. The last "
        f"{_LATEST} checks are listed, with any readings that a developer took with `homebase eval SUITE`. "
        "One of those is INVALID if anything got past the checks around its temporary home."
    )
    empty = (
        "Nothing checked yet. When Homebase should have asked, or needn’t have, an adult can mark that step "
        "in Audit. Then `homebase eval mine`, in a terminal, says whether it would now do as you said."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "failures", "What’s wrong", tooltip="List what went wrong in this check"),
        Binding("escape", "readings", "Back", tooltip="Back to the checks"),
        Binding("space", "read_on", "More", tooltip="Scroll the details"),
    ]

    def __init__(self, host: PageHost) -> None:
        super().__init__(host)
        self._readings: dict[str, Reading] = {}
        self._opened: Reading | None = None  # the one whose failures are listed
        self._back_to: str | None = None

    def read(self) -> list[Row]:
        from homebase.evaluation.names import MINE
        from homebase.evaluation.saved_readings import SavedReadings

        if opened := self._opened:
            return list(map(_correction if opened.suite == MINE else _failure, opened.failures))
        latest = SavedReadings(self.session.folder).newest_first(self.session)
        self._readings = {reading.id: reading for reading in islice(latest, _LATEST)}
        width = min(max((len(one.suite) for one in self._readings.values()), default=0), 12)
        return [self._row(reading, width) for reading in self._readings.values()]

    async def load(self) -> None:
        opened = self._opened
        await super().load()
        self.rows.border_title = cell(self._failures_title(opened) if opened else "Checks")
        if self._back_to and self.rows.move_to(self._back_to):
            self._back_to = None

    @staticmethod
    def _failures_title(reading: "Reading") -> str:
        from homebase.evaluation.names import MINE

        if reading.suite == MINE:
            return "Still not as you said"
        return f"What went wrong in {reading.id}: {reading.suite}, {reading.subject}"

    def _row(self, reading: "Reading", suite_width: int) -> Row:
        from homebase.evaluation import tables
        from homebase.evaluation.names import MINE

        at = reading.at.astimezone(self.status.household.zone)
        when = cell(f"{at:%d %b %H:%M}", MUTED)
        if reading.suite == MINE:
            model = cell(f"with {reading.model}" if reading.model_hash else "", MUTED)
            gist = cell(tables.headline(reading)) if reading.valid else cell("do not rely on this one", BAD)
            text = line(when, cell("Your corrections", BRAND), gist, model)
            return Row(reading.id, text, reading, _card_for_a_parent(reading))
        text = line(
            when,
            cell(reading.id, MUTED),
            cell(reading.suite, BRAND, suite_width),
            cell(reading.status, GOOD if reading.valid else f"bold {BAD}", 8),
            cell(tables.headline(reading)),
            cell(reading.subject, MUTED),
        )
        failed = f"{len(reading.failures)} went wrong: press f to read them." if reading.failures else None
        grids = [grid for grid in (*tables.measures(reading), tables.confusion(reading)) if grid.rows]
        if reading.baselines and not reading.confusion:  # with no model, the first holds only baselines
            grids = grids[1:] + grids[:1]
        card = Card(
            f"{reading.status}  {reading.suite}, {counted(reading.n, 'item')}, {reading.subject}",
            facts(
                *(("Note", note) for note in reading.notes),
                ("Taken", self.status.say(at)),
                ("With", tables.provenance(reading)),
                ("Repeat", reading.command),
            ),
            "\n".join(filter(None, (*reading.breaches[:3], failed))),
            grids=tuple(grids),
        )
        return Row(reading.id, text, reading, card)

    @property
    def _selected(self) -> "Reading | None":
        return self._readings.get(self.rows.row.key) if self.rows.row and not self._opened else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "failures":
            return bool(self._selected and self._selected.failures)
        return self._opened is not None if action == "readings" else self.rows.row is not None

    def on_rows_chosen(self) -> None:
        self.action_failures()

    def action_failures(self) -> None:
        if (reading := self._selected) and reading.failures:
            self._turn_to(reading)

    def action_readings(self) -> None:
        self._back_to = self._opened.id if self._opened else None
        self._turn_to(None)

    def _turn_to(self, opened: "Reading | None") -> None:
        self._opened, self.rows.highlighted = opened, None
        self.rows.focus()
        self.host.reload()

    def action_read_on(self) -> None:
        """A page down, and from the end back to the top."""
        if self.detail.scroll_y < self.detail.max_scroll_y:
            self.detail.scroll_page_down(animate=False)
        else:
            self.detail.scroll_home(animate=False)
