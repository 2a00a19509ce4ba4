import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command sets it, before numpy is loaded

import pytest

import audio.devices.card  # also switches off ONNX Runtime's telemetry before any test imports it
from host.storage import paths
from tests.support import virtual_card


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_files(tmp_path_factory):
    """The models are the user's own. Saves and settings never are."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TABLEHOST_MODELS", str(paths.models_dir()))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        yield


@pytest.fixture
def in_children(tmp_path_factory, monkeypatch):
    """Has every Python process that the test starts run some code first."""
    folder = tmp_path_factory.mktemp("site")
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)

    def add(code):
        with (folder / "sitecustomize.py").open("a") as file:
            print(code, file=file)

    return add


@pytest.fixture
def new_card(monkeypatch, in_children):
    """Makes a virtual sound card, not yet plugged in, which is all that child processes can see.

    The product gives a device up after two seconds without sound, and loses what was being said. A loaded machine can
    starve a card made of software for that long, so the limit is `lost_after`, for the tests of loss to shorten.
    """
    if missing := virtual_card.missing_tools():
        pytest.skip(f"not installed: {', '.join(missing)}")
    cards = []

    def make(lost_after=120.0, **options):
        for name, seconds in (("STALL_SECONDS", lost_after), ("OPENING_SECONDS", 150.0)):
            monkeypatch.setattr(audio.devices.card, name, seconds)
            in_children(f"import audio.devices.card; audio.devices.card.{name} = {seconds}")
        cards.append(virtual_card.VirtualCard(**options))
        for name, value in cards[-1].environment.items():
            monkeypatch.setenv(name, value)
        return cards[-1]

    yield make
    for card in cards:
        card.close()
