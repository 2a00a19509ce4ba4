import os
import signal
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audio.samples import CEILING, RATE
from audio.speaking import voices
from audio.speaking.voices import ESPEAK, LONGEST_PIECE, Engine, Voice, VoiceError, choose_engines, pieces, speakable
from host.storage import paths
from tests.support.processes import descendants


@pytest.fixture(params=["pyttsx3", "piper"])
def engines(request):
    chosen = choose_engines(request.param, paths.models_dir())
    if chosen[0].name != request.param:
        pytest.skip("Piper or its voice is not installed")
    return chosen[:1]


def test_a_voice_is_repeatable_level_and_follows_the_pace(engines):
    with closing(Voice(engines)) as first, closing(Voice(engines)) as second:
        samples = first.render("Apple and cherry, so close.")
        assert np.array_equal(samples, second.render("Apple and cherry, so close."))
        assert 1 < len(samples) / RATE < 3
        assert 0.3 < np.abs(samples).max() <= CEILING + 1e-6
        assert np.abs(samples[: RATE // 20]).max() > 0.005, "it starts at once"
        assert len(first.render("Apple and cherry, so close.", pace=1.5)) < 0.85 * len(samples)
        assert len(first.render("... \N{GRINNING FACE}")) == 0


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("[[h@'loU]] there", "h 'loU there"),
        ("<break time='9s'/>cat", "break time '9s' cat"),
        ("\x01450Sfast\x00", "450Sfast"),
        ("Zo\u00eb\u2019s salt & pepper", "Zo\u00eb's salt and pepper"),
    ],
)
def test_users_text_stays_text(text, plain):
    assert speakable(text) == plain


def test_pyttsx3_drops_no_sentence_and_no_change_of_pace():
    lengths = []
    with closing(Voice([ESPEAK])) as voice:
        for number in range(120):
            lengths.append(len(voice.render("The same sentence each time." + " " * number, pace=1 + number % 2 / 2)))
            sum(range(500_000))  # espeak's thread loses races only beside other work
    assert lengths == pytest.approx(lengths[:2] * 60, rel=0.03)
    assert lengths[0] > 1.3 * lengths[1] > RATE


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP], ids=["crash", "hang"])
def test_an_engine_that_crashes_or_hangs_is_replaced(fault):
    before = set(descendants(os.getpid()))
    with closing(Voice([ESPEAK])) as voice:
        voice.render("One.")
        (engine,) = set(descendants(os.getpid())) - before
        os.kill(engine, fault)
        voice.patience = 5
        assert len(voice.render("Two.")) > RATE // 10
    assert set(descendants(os.getpid())) == before


def test_a_damaged_piper_voice_gives_way_to_pyttsx3(tmp_path, caplog):
    with closing(Voice([Engine("piper", str(tmp_path / "gone.onnx")), ESPEAK])) as voice:
        assert len(voice.render("Hello.")) > RATE // 10
        assert voice.engine == ESPEAK
    assert "tablehost setup" in caplog.text


def test_with_no_voice_at_all_the_error_names_the_mend(tmp_path, monkeypatch):
    (tmp_path / "pyttsx3.py").write_text("raise RuntimeError('eSpeak is not installed')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with closing(Voice([ESPEAK])) as voice, pytest.raises(VoiceError, match="apt install espeak-ng"):
        voice.render("Hello.")


def test_the_cache_is_bounded_and_keeps_what_is_used(monkeypatch):
    monkeypatch.setattr(voices, "CACHE_SECONDS", 3)
    with closing(Voice([ESPEAK])) as voice:
        for number in range(10):
            voice.render("Same word?")
            voice.render(f"Pile {number}.")
        assert [voice.cached(text) is not None for text in ("Same word?", "Pile 0.", "Pile 9.")] == [True, False, True]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Apple! One point. Mr. T. is next?", ["Apple!", "One point.", "Mr. T. is next?"]),
        ("Three cards: animal, black, white.", ["Three cards:", "animal, black, white."]),
        (
            "Now, player one and player two, it is your turn to read a pile. Go.",
            ["Now, player one and player two,", "it is your turn to read a pile.", "Go."],
        ),
        ("", []),
    ],
)
def test_text_is_cut_where_a_speaker_would_pause(text, expected):
    assert pieces(text) == expected


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["word ", "x" * 70, ", ", ". ", "! ", ":", "\n"]), max_size=60).map("".join))
def test_cutting_loses_nothing_and_bounds_every_piece(text):
    assert "".join("".join(pieces(text)).split()) == "".join(text.split())
    assert all(0 < len(piece) <= LONGEST_PIECE for piece in pieces(text))
