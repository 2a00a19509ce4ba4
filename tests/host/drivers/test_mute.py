import pytest

from host.drivers.mute import MuteWatch
from host.messages import Heard, Started
from host.session import Session

PLAYING = ["play connect team with four players", "we have nine piles"]


def state_after(folder, lines):
    session = Session(folder, folder / "settings.toml", 1)
    for given in (Started(), *(Heard(text, 0) for text in lines)):
        session.feed(given, 0)
    return session.state


def mentions(state, *silences):
    watch = MuteWatch()
    silent_for = [next((now - start for start, end in silences if start <= now < end), 0) for now in range(2000)]
    return [now for now, seconds in enumerate(silent_for) if watch.is_due(state, seconds, now)]


def test_a_minute_of_silence_in_a_game_is_mentioned_once(tmp_path):
    state = state_after(tmp_path, PLAYING)
    assert mentions(state, (10, 2000)) == [70]
    assert mentions(state, (10, 69)) == []
    assert mentions(state, (0, 100), (110, 300), (1000, 1100)) == [60, 1060]


@pytest.mark.parametrize("lines", [[], [*PLAYING, "take a break"], [*PLAYING, "goodnight"]])
def test_never_with_no_game_on_a_break_or_asleep(tmp_path, lines):
    assert mentions(state_after(tmp_path, lines), (0, 2000)) == []
