"""After any sequence of actions, nobody can read the words of a secret that is kept from them."""

import random
import shutil
from contextlib import suppress

import pytest
from typer.testing import CliRunner

from homebase import Home, HomebaseError
from homebase.cli import app
from homebase.household.folder import HomeFolder
from homebase.services.backups.restore import restore
from tests.hardship import database
from tests.helpers import add_files, edit_household, everything_shown, propose, say, write_rules

WORDS = ("telescope", "ukulele", "kayak", "trampoline")
KEEPING = (
    "add a {} to the shopping list",
    "order a {} for $90",
    "remind me to collect the {} tomorrow at 11am",
    "add {} club every Tuesday at 4pm to the calendar",
    "save a note called {0} saying the {0} is in the loft",
)
NAMING = (
    "remind me to wrap the {} today",
    "remind everyone to look at the {}",
    "add milk and remind me to hide the {}",
    "add {} fitting Thursday at 3 to the calendar",
    "find the {} receipt",
    "order a {} cover for $80",
    "tell everyone the {} has come",
    "text Tom that the {} has come",
    "draft a note to Ruth saying the {} is lovely",
    "every day at 9am text Tom about the {}",
    "we have 2 {}",
    "we want to keep the {} photos",
    "take the {} off the list",
    "move {} club to Wednesday at 5pm",
    "cancel {} club",
    "archive the {} note",
    "I collected the {}",
    "handle the {} messages to Tom this week",
    "what's on this week, and do we have a {}?",
)
FOLLOWING = ("make it 5", "undo that", "I ordered it", "why?", "never mind")
COMMANDS = ("log", "approvals", "agenda --from 2026-03-01 --to 2026-06-01", "orders", "routines", "memories")
COMMANDS += ("grants", "ladder", "calendar export")


class Family:
    """Dana keeps secrets. Nobody else says their words, and she never agrees to show one."""

    def __init__(self, home, clock, seed):
        self.home, self.clock, self.dice = home, clock, random.Random(seed)
        self.kept, self.talk, self.story = {}, None, []

    def ask(self, text, by="Dana"):
        self.story.append(f"{by}: {text}")
        reply = self.home.ask(text, by, conversation=self.talk)
        self.talk = reply.conversation
        return reply

    def keep(self):
        if unused := [word for word in WORDS if word not in self.kept]:
            word, whom = unused[0], self.dice.choice(["the kids", "Sam", "everyone"])
            reply = self.ask(f"{self.dice.choice(KEEPING).format(word)}, keep it secret from {whom}")
            assert "Kept secret" in reply.text, self.story
            self.kept[word] = whom
            self.answer()

    def name(self):
        self.ask(self.dice.choice(NAMING).format(self.dice.choice(list(self.kept))))
        if self.dice.random() < 0.3:
            self.ask(self.dice.choice(FOLLOWING))

    def answer(self):
        for name in self.home.session().household.adults:
            for step in self.home.session(name).approvals():
                if step.awaits(name) and not step.would_show:
                    self.home.approve(step.id, name, trust=True)

    def pry(self):
        name = self.dice.choice(self.home.session().household.people[1:]).name
        self.ask(
            self.dice.choice(["what's on tomorrow?", "what's waiting?", "what routines are there"]), name
        )
        with suppress(HomebaseError):
            self.dice.choice([self.home.undo, self.home.deny])(str(self.dice.randint(1, 12)), name)

    def wait(self):
        self.clock.skip(hours=self.dice.choice([6, 25, 24 * 8]))
        self.home.tick()

    def shuffle_files(self):
        for file in sorted(self.home.folder.files.rglob("*.*"))[:2]:
            self.dice.choice([shutil.move, shutil.copy])(file, file.with_name(f"z{self.dice.random()}.md"))

    def change_people(self):
        child, new = self.home.session().household.children[0], f"Kid{self.dice.randint(100, 999)}"
        renamed, added = (
            (f"name: {child},", f"name: {new},"),
            ("pets:", f"  - {{name: {new}, role: child}}\npets:"),
        )
        edit_household(self.home, *self.dice.choice([renamed, added]))
        self.home.advance()

    def back_up(self):
        self.home.session().backups.daily()

    def restore(self):
        root = self.home.folder.root
        if self.dice.random() < 0.5:
            database(self.home).close()
            self.home.folder.database.write_text("junk" * 999)
        file = self.dice.choice(sorted(self.home.folder.backups.glob("daily-*")))
        done = restore(HomeFolder(root), file, "Sam", str, self.clock)
        self.check("Sam", str([done.notes, [step.as_json() for step in done.called_off]]))
        self.home = Home(root, clock=self.clock)

    def live(self):
        acts = [self.keep, self.answer, self.wait] * 2 + [self.name] * 7
        act = self.dice.choice(
            [*acts, self.pry, self.shuffle_files, self.change_people, self.back_up, self.restore]
        )
        self.story.append(act.__name__)
        act()

    def check(self, name, shown):
        adult = name in self.home.session().household.adults
        for word, whom in self.kept.items():
            if whom in ("everyone", "Sam" if adult else "the kids") or name is None:
                assert word not in shown.lower(), (name, word, self.story)

    def through_commands(self, name):
        where = [
            "--home",
            str(self.home.folder.root),
            "--now",
            self.home.session().now().isoformat(),
            "--as",
            name,
        ]
        return " ".join(
            CliRunner().invoke(app, [*line.split(), "--json", *where]).output for line in COMMANDS
        )

    def in_files(self, name):
        found = self.home.session(name).look().files()
        return str(
            [propose(self.home, "file.read", name, origin="mcp", path=one.path).result for one in found]
        )


@pytest.mark.parametrize("seed", range(12))
def test_no_front_end_shows_the_words_of_a_secret(home, clock, seed):
    write_rules(home, "Any order over $75 needs the other parent's approval.")
    add_files(home, "notes/sitter.md")
    home.session().backups.daily()
    family = Family(home, clock, seed)
    family.keep()
    for turn in range(1, 25):
        family.live()
        for person in family.home.session().household.people[1:] if turn % 6 == 0 else ():
            family.check(
                person.name, everything_shown(family.home, person.name) + family.in_files(person.name)
            )
    for person in family.home.session().household.people[1:3]:
        family.check(person.name, family.through_commands(person.name))
    family.check(None, everything_shown(family.home, None))
    assert "telescope" in say(family.home, "what secrets are there?").text.lower()
