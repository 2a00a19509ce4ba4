# ruff: noqa: RUF001
import shutil
import subprocess

import pytest

from grammars.speaking.respelling import respelt


def sounds_for_pyttsx3(text):
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is not installed")
    return subprocess.run(["espeak-ng", "-q", "-v", "en-us", "--ipa", text], capture_output=True, text=True).stdout


def sounds_for_piper(text):
    phonemiser = pytest.importorskip("piper.phonemize_espeak").EspeakPhonemizer()
    return " ".join("".join(sentence) for sentence in phonemiser.phonemize("en-us", text))


@pytest.mark.parametrize("sounds", [sounds_for_pyttsx3, sounds_for_piper])
def test_a_word_with_two_pronunciations_gets_the_right_one(sounds):
    cases = {
        "Use a seat, like player two.": "juːz",
        "Normally, use both hands.": "juːz",
        "That is no use to me.": "juːs",
        "Read me a pile.": "ɹiːd",
        "You've already read that pile.": "ɹɛd",
        "Close your eyes.": "kloʊz",
        "So close!": "kloʊs",
        "Close enough.": "kloʊs",
        "Animal, lives in water.": "lɪvz",
        "Live in trees, furry.": "lɪv ",
        "Stage, live music.": "laɪv",
        "Toy, wind up.": "waɪnd",
        "Weather, wind.": "wɪnd",
        "Take a bow.": "baʊ",
    }
    heard = {text: sounds(respelt(text)).replace("ˈ", "").replace("ˌ", "") for text in cases}
    assert {text: heard[text] for text, right in cases.items() if right not in heard[text]} == {}
