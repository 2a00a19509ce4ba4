import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command sets it, before numpy is loaded

import pytest

import audio  # noqa: F401  (switches off ONNX Runtime's telemetry before any test imports it)
from host.storage import paths
from tests import virtual_card


def pytest_collection_modifyitems(items):
    """Tests in real time run one after the other, and again if a stall of the whole machine has spoilt them."""
    for item in items:
        if item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.flaky(reruns=2))


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_files(tmp_path_factory):
    """The models are the user's own. Saves and settings never are."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TABLEHOST_MODELS", str(paths.models_dir()))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        yield


@pytest.fixture
def new_card(monkeypatch):
    """Makes a virtual sound card, not yet plugged in, which is all that child processes can see."""
    if missing := virtual_card.missing_tools():
        pytest.skip(f"not installed: {', '.join(missing)}")
    cards = []

    def make(**options):
        cards.append(virtual_card.VirtualCard(**options))
        for name, value in cards[-1].environment.items():
            monkeypatch.setenv(name, value)
        return cards[-1]

    yield make
    for card in cards:
        card.close()
