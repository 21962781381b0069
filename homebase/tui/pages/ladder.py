"""The tier of each action and the grants in force, with keys to lower or revoke them."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from homebase.authority.grants import Grant
from homebase.authority.ladder import PROMOTION_STREAK, Scope
from homebase.catalogue import CATALOGUE
from homebase.common.text import capitalised, listed
from homebase.declarations import Tier
from homebase.gate.grants import Usage
from homebase.gate.trust import NO, Rung, TiersInForce
from homebase.tui.background import flow, off_thread
from homebase.tui.pages.page import ListPage
from homebase.tui.plain_text import cell, facts, line
from homebase.tui.themes import BAD, GOOD, MUTED, WAITING, YOURS
from homebase.tui.widgets.rows import Card, Row, sections

_TIERS: dict[str, tuple[str, str]] = {
    Tier.DO: (GOOD, "I do it and log it."),
    Tier.ASK: (WAITING, "I say what I am about to do, and wait for a yes."),
    Tier.SUGGEST: (YOURS, "I prepare it, and leave the doing to you."),
    NO: (BAD, "I would refuse it just now."),
}


def say_scope(scope: Scope) -> str:
    """ "Send messages signed as Homebase for Sam to Priya"."""
    whose = str(scope).removeprefix(scope.action) if scope.person else ""
    return capitalised(CATALOGUE[scope.action].doing) + whose


def _rung(rung: Rung, now: TiersInForce) -> Row:
    scope, (colour, meaning) = rung.scope, _TIERS[now.tier]
    climbing = bool(scope.person) and rung.tier is Tier.ASK
    progress = (
        f"{'●' * rung.streak}{'○' * (PROMOTION_STREAK - rung.streak)} {rung.streak} of {PROMOTION_STREAK}"
    )
    name = f"└{str(scope).removeprefix(scope.action)}" if scope.person else say_scope(scope)
    why = rung.reason if now.tier == rung.tier else now.groups[0].because
    unlike = [(f"for {listed(group.people)}", group) for group in now.groups[1:]]
    unlike += [("inside the household", now.at_home)] if now.at_home else []
    unlike = [(where, group) for where, group in unlike if group.tier != now.tier]
    text = line(
        cell(now.tier, f"bold {colour}", 7),
        cell(name, width=32),
        cell("pinned" * rung.pinned, YOURS),
        cell(progress * climbing, WAITING),
        *(cell(f"{group.tier} {where}", _TIERS[group.tier][0]) for where, group in unlike),
        cell(why, MUTED),
    )
    details = facts(
        (now.tier, meaning),
        ("Why", why),
        *((group.tier, f"{capitalised(where)}. {group.because}") for where, group in unlike),
        ("Otherwise", f"{rung.tier}. {rung.reason}" * (now.tier != rung.tier)),
        ("Progress", f"{progress} times that an adult said I may do it next time." * climbing),
        ("House rules", "\n".join(now.rules)),
    )
    return Row(str(scope), text, rung, Card(say_scope(scope), details))


def _narrowing(narrowing: Usage) -> Row:
    text = line(cell(narrowing.what), cell(narrowing.used, MUTED))
    details = facts(("So far", narrowing.used), ("Proposal", f"{narrowing.proposal} (press n)"))
    return Row(narrowing.what, text, narrowing, Card(narrowing.what, details))


class LadderPage(ListPage):
    title = "Ladder"
    purpose = "What I may do without asking"
    help = (
        "SUGGEST never acts, ASK waits for a yes, and DO acts and logs. Something moves up to DO, for one "
        "person and one contact, when an adult ticks “you may do this next time” three times in a row. One "
        "key moves it back down. Pinned rows never move.\n\n"
        "Each row shows what would happen if you asked now, house rules included, and where it differs for "
        "others. A rule about an amount, a title or a contact is listed with its row."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("d", "demote", "Demote", tooltip="Move this one tier down"),
        Binding("r", "reset", "Reset", tooltip="Put this back where it started"),
        Binding("x", "revoke", "Revoke", tooltip="Revoke this grant"),
        Binding("n", "narrow", "Narrow", tooltip="Drop what has gone unused"),
    ]

    def read(self) -> list[Row]:
        rungs = self.session.ladder.rungs()
        rows = list(zip(rungs, map(_rung, rungs, self.session.ladder.in_force(rungs)), strict=True))

        def starting_at(tier: Tier, *, reads: bool = False) -> list[Row]:
            """Grouped by where each action starts, so that a row stays put when it moves."""
            actions = {name for name, a in CATALOGUE.items() if (a.tier, a.reads) == (tier, reads)}
            return [row for rung, row in rows if rung.scope.action in actions]

        return sections(
            ("Grants in force", list(map(self._grant, self.session.grants.in_force()))),
            ("Given but not used", list(map(_narrowing, self.session.grants.narrowings()))),
            ("Things that matter", starting_at(Tier.ASK)),
            ("Always yours", starting_at(Tier.SUGGEST)),
            ("Small things", starting_at(Tier.DO)),
            ("Looking", starting_at(Tier.DO, reads=True)),
        )

    def _grant(self, grant: Grant) -> Row:
        until = self.status.say(grant.expires_at)
        details = facts(
            ("Can", listed(f"{effect} ({effect.used} used)" for effect in grant.effects)),
            ("For", grant.person),
            ("Given by", grant.sealed_by),
            ("Until", until),
        )
        text = line(cell("GRANT", f"bold {GOOD}", 7), cell(f"“{grant.words}”"), cell(f"until {until}", MUTED))
        return Row(f"grant {grant.id}", text, grant, Card(f"“{grant.words}”", details))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        match self.rows.selected(object):
            case Grant(person=person):
                return action == "revoke" and (self.status.adult or person == self.person)
            case Usage():
                return action == "narrow" and self.status.adult
            case Rung() as rung if self.status.adult:
                lower, moved = rung.tier is not Tier.SUGGEST, rung.moved or rung.streak > 0
                return (action == "demote" and lower) or (action == "reset" and moved)
        return False

    @flow
    async def action_demote(self) -> None:
        if rung := self.rows.selected(Rung):
            self._moved(await off_thread(self.session.ladder.demote, rung.scope))

    @flow
    async def action_reset(self) -> None:
        if rung := self.rows.selected(Rung):
            self._moved(await off_thread(self.session.ladder.reset, rung.scope))

    def _moved(self, rung: Rung) -> None:
        self.host.done(f"{say_scope(rung.scope)}: now {rung.tier}.")

    @flow
    async def action_revoke(self) -> None:
        if grant := self.rows.selected(Grant):
            await off_thread(self.session.grants.revoke, grant.id)
            self.host.done(f"Revoked the grant for “{grant.words}”.")

    @flow
    async def action_narrow(self) -> None:
        if narrowing := self.rows.selected(Usage):
            await off_thread(self.session.grants.narrow, narrowing)
            self.host.done(f"Narrowed. {narrowing.what}: {narrowing.proposal}.")
