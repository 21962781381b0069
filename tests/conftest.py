from datetime import datetime, timedelta
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from homebase import Home
from homebase.agent.reader import network
from homebase.agent.reader.checkpoint import NETWORK
from homebase.household.folder import shipped
from homebase.setup import create_sample_home
from tests.known_misses import mark_misreadings

pytest_plugins = ["tests.real_models", "tests.scripted_planner"]

HOUSEHOLD = """\
# The test family.
demo: true
timezone: America/Chicago
currency: USD
people:
  - {name: Dana, role: adult, aliases: [mom], relations: {husband: Sam, brother: Tom}, email: d@example.org}
  - {name: Sam, role: adult, aliases: [dad], relations: {wife: Dana}, email: sam@example.org}
  - {name: Mia, role: child}
  - {name: Leo, role: child}
pets: [Biscuit]
contacts:
  - {name: Priya, aliases: [gymnastics carpool], email: priya@example.org}
  - {name: Tom, email: tom@example.org}
  - {name: Ruth, aliases: [grandma], email: ruth@example.org}
  - {name: Jo Park, aliases: [piano teacher], email: park@example.org}
  - {name: Jo Reyes, aliases: [swim coach], email: reyes@example.org}
pantry:
  - {name: diapers, count: 14, low: 20, price: 42.99, pack: 120, url: "https://shop.example.org/diapers"}
  - {name: coffee, count: 3, low: 1, price: 14.50, url: "https://shop.example.org/coffee"}
shopping: [rice]
tasks:
  - {title: Feed Biscuit, assignee: Mia}
settings:
  quiet_hours: "22:00-08:00"  # no buzzing at night
  briefing_time: "16:00"
"""


class Clock:
    """Starts on Monday 2 March 2026 at 10am in Chicago. The clocks change on Sunday the 8th."""

    def __init__(self):
        self.now = datetime(2026, 3, 2, 10, tzinfo=ZoneInfo("America/Chicago"))

    def __call__(self):
        return self.now

    def skip(self, **length):
        self.now += timedelta(**length)

    def set(self, text):
        self.now = datetime.fromisoformat(text).replace(tzinfo=self.now.tzinfo)


@pytest.fixture(autouse=True)
def no_real_home(tmp_path, monkeypatch):
    monkeypatch.delenv("HOMEBASE_HOME", raising=False)
    monkeypatch.delenv("HOMEBASE_READER", raising=False)
    monkeypatch.setenv("HOMEBASE_MODELS", str(tmp_path / "user-models"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "user-data"))


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def make_home(tmp_path, clock):
    def make(household=HOUSEHOLD, *, demo=True, name="home"):
        folder = tmp_path / name
        folder.mkdir()
        (folder / "household.yaml").write_text(household if demo else household.replace("demo: true\n", ""))
        return Home(folder, clock=clock)

    return make


@pytest.fixture
def home(make_home):
    """A demo home with an empty calendar and no house rules."""
    return make_home()


@pytest.fixture
def real_home(make_home):
    """Dana's PIN is 1111 and Sam's is 2222."""
    home = make_home(demo=False, name="real")
    home.pins.start({"Dana": "1111", "Sam": "2222"})
    return home


@pytest.fixture
def sample_home(tmp_path, clock):
    return create_sample_home(tmp_path / "sample", clock)


@pytest.fixture(scope="session", autouse=True)
def reader_in_floats():
    """Its 8-bit sums differ a little by processor, which would tip a borderline sentence either way."""
    onnxruntime = network.onnxruntime
    session, ours = onnxruntime.InferenceSession, shipped("models") / "reader" / NETWORK

    def load(model, *args, **settings):
        if model == ours:
            model = ours.read_bytes().replace(b"accuracy_level\x18\x04", b"accuracy_level\x18\x01")
        return session(model, *args, **settings)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            network, "onnxruntime", SimpleNamespace(**vars(onnxruntime) | {"InferenceSession": load})
        )
        yield


def pytest_collection_modifyitems(items):
    mark_misreadings(items)
