import json
from contextlib import ExitStack, closing

import pytest

from audio.speaking.voices import Voice, choose_engines
from host.commands.demo.table import SimulatedTable
from host.ears import Ears
from host.session import Session
from host.storage.settings import Settings
from tests.support.family import Family
from tests.support.speakers import installed_models
from tests.support.tables import LiveTable, Tapes


def write_settings(state, **settings):
    state.mkdir(exist_ok=True)
    (state / "settings.toml").write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items()))
    return state


@pytest.fixture(scope="session")
def ears():
    return Ears(installed_models(), Settings())


@pytest.fixture
def simulated(ears, tmp_path):
    """Seats a family at a simulated table. The host speaks with pyttsx3, which is quicker, unless told otherwise."""
    with ExitStack() as stack:

        def seat(echo=0.0, voice="pyttsx3", state="state", **settings):
            state = write_settings(tmp_path / state, voice=voice, **settings)
            session = Session(state, state / "settings.toml", 1)
            ears.reset()
            ears.settings = session.settings
            speech = stack.enter_context(closing(Voice(choose_engines(voice, installed_models()))))
            tapes = Tapes(echo)
            family = Family(SimulatedTable(session, ears, speech, tapes))
            family.tapes, tapes.room = tapes, family.table.room
            return family

        yield seat


@pytest.fixture
def live(tmp_path):
    """Starts the host on a virtual card and seats a family at it. House rules keep the games short."""
    installed_models()
    with ExitStack() as stack:

        def seat(card, *options, **settings):
            state = write_settings(tmp_path / "state", **{"explanations": "brief", "speech_rate": 1.4} | settings)
            return Family(stack.enter_context(closing(LiveTable(card, state, *options))))

        yield seat
