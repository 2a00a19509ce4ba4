"""How the driver speaks: when, for how long, and what stops it."""

import gc
import tracemalloc
from contextlib import closing

import numpy as np
import pytest

from audio.samples import RATE
from audio.speaking.sounds import BEAT
from audio.speaking.voices import Voice, choose_engines
from tests.support.speakers import installed_models, say
from tools.benchmarks import pace

LONG_REQUEST = "Computer, play mission six with three players."


def start_talking(family):
    """Set the host off on a long explanation, and return some seconds into it."""
    family.hear_out(0, 1)
    since = len(family.table.events)
    family.table.sound(say(LONG_REQUEST))
    family.table.wait(4, lambda: family.all("say", since))
    family.table.wait(3)
    assert family.all("say", since), family.story()
    return since


def said(family, since):
    return [event["text"] for event in family.all("say", since)]


def finish_listening(family):
    family.table.wait(120, lambda: family.awaited == "piles")
    return family.latest("listen")["t"]


@pytest.mark.parametrize("echo", [0, 1.5], ids=["no echo", "loud echo"])
def test_a_command_interrupts_the_host(simulated, echo):
    family = simulated(echo=echo)
    since = start_talking(family)
    family.table.wait(3)
    family.speak(say("Computer, we have nine piles."))
    assert family.awaited == "pile", family.story()
    assert not any("take turns" in text for text in said(family, since))


def test_the_wake_word_holds_the_host_and_talk_does_not(simulated, tmp_path):
    def explanation(interjection):
        family = simulated(state=f"state {interjection}")
        since = start_talking(family)
        began = family.table.host.now
        if interjection:
            family.table.sound(say(interjection))
        return finish_listening(family) - began, said(family, since)

    seconds, sentences = explanation("")
    assert explanation("Ha ha, could you pass me the biscuits?") == (seconds, sentences)
    held_seconds, held_sentences = explanation("Computer.")
    assert held_sentences == sentences, "nothing followed, so it finishes"
    assert 1.5 < held_seconds - seconds < 12


@pytest.mark.parametrize("voice", ["pyttsx3", "auto"])
def test_it_never_wakes_answers_or_scores_from_its_own_voice(simulated, voice):
    family = simulated(echo=2.0, voice=voice)
    family.hear_out(0, 1)
    assert "computer" in family.latest("say")["text"], "the greeting is full of commands"
    family.table.wait(3)
    assert (family.all("heard"), family.all("sound")) == ([], [])
    family.start("play Connect Team without cards with two players")
    family.insist("ready", lambda: family.awaited == "answer", wake=False)
    since = len(family.table.events)
    family.table.wait(45)
    assert "again" in said(family, since)[0].lower(), family.story()
    assert family.all("heard", since) + family.all("verdict", since) == [], family.story()


def test_a_command_straight_after_the_hosts_own_blip_is_heard(simulated):
    family = simulated(echo=1.5)
    family.hear_out(0, 1)
    family.table.wait(1)
    family.table.sound(say("Computer."))
    family.table.wait(4, lambda: family.all("sound"))
    assert family.latest("sound").get("sound") == "blip", family.story()
    family.table.sound(say("Play Team Three with three players and one star."))
    family.table.wait(60, lambda: family.awaited == "ready")
    assert family.awaited == "ready", family.story()


def test_the_window_follows_three_and_the_clock_follows_build(simulated):
    family = simulated(explanations="brief", round_seconds=35)
    family.start("play mind merge")
    family.start_round()
    counted, started = family.latest("say")["t"], family.latest("listen")["t"]
    assert 3 * BEAT < started - counted < 4 * BEAT
    family.table.wait(40, lambda: family.latest("game_over"))
    sounds = [(event["sound"], event["t"] - started) for event in family.all("sound") if event["t"] > started]
    assert family.latest("time")["t"] - started == pytest.approx(5, abs=0.05)
    assert [name for name, _ in sounds[:11]] == ["tick"] * 10 + ["chime"]
    assert [t for _, t in sounds[:11]] == pytest.approx(range(25, 36), abs=0.05)
    played = np.concatenate(family.tapes.played)
    for _, t in sounds[:10]:
        assert np.flatnonzero(played[round((started + t - 0.5) * RATE) :])[0] / RATE == pytest.approx(0.5, abs=0.01)


def test_a_finish_that_began_in_time_counts_though_the_chime_sounds(simulated):
    family = simulated(explanations="brief", round_seconds=30)
    family.start("play mind merge")
    family.start_round()
    family.table.wait(29.5)
    family.speak(say("Computer, finished."))
    assert "chime" in [event["sound"] for event in family.all("sound")]
    assert [event["result"] for event in family.all("game_over")] == ["won"], family.story()


def test_the_host_is_brief_with_a_table_that_has_played_before(tmp_path):
    """Lengths of speech, counted in samples. They guard against growth; `./benchmark pace` gives the figures."""
    with closing(Voice(choose_engines("pyttsx3", installed_models()))) as voice:
        table = pace.TimedTable(tmp_path, voice)
        pace.game(table, pace.GAMES["dealt"], own_count=True)
        before, turns = pace.game(table, pace.GAMES["dealt"], own_count=True)
    assert before < 20
    assert np.mean(turns) < 5.5


@pytest.mark.long
def test_nothing_piles_up_in_memory_while_it_listens(simulated):
    family = simulated(round_seconds=900, explanations="brief")
    family.start("play mind merge")
    family.start_round()
    talk, sizes = say("Put the red one on top, no, turn it round, and then the long one goes underneath."), []
    tracemalloc.start()
    for _ in range(4):
        for _ in range(4):
            family.table.sound(talk)
            family.table.wait(5)
        family.tapes.heard.clear()
        family.tapes.played.clear()
        gc.collect()
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[-1] - sizes[1] < 200_000, "four seconds of sound would take more"
