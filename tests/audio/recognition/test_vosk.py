from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from audio.recognition.models import ModelError
from audio.recognition.recognisers import Expected
from audio.recognition.vosk import Vosk
from tests.support.speakers import KOREAN, korean_vosk, say, silence

WORDS = ("다섯", "코끼리", "시작", "안녕하세요", "감사합니다")


def spoken(*words):
    return np.concatenate([silence(0.3), *(say(word, KOREAN) for word in words), silence(0.3)])


@pytest.fixture(scope="module")
def vosk():
    return Vosk(korean_vosk())


@pytest.mark.parametrize("word", WORDS)
def test_it_picks_a_phrase_from_the_grammar(vosk, word):
    opinion = vosk.listen(spoken(word), Expected(WORDS))
    assert opinion.guesses == (word,)
    assert WORDS[np.argmax(opinion.fit(WORDS))] == word


def test_the_wake_word_is_found_and_left_out_of_the_text(vosk):
    assert vosk.listen(spoken("코끼리", "시작"), Expected(("다섯", "시작"), "코끼리")).guesses == ("시작",)
    spot = vosk.spot(np.concatenate([silence(1), spoken("코끼리")]), "코끼리")
    assert 1.0 < spot.began < spot.ended < 2.4


@pytest.mark.parametrize("phrases", [(), ("",), ("xqzzyx",), ('"]',), ("시작 xqzzyx",), ("시작\0",)])
def test_phrases_that_the_model_lacks_never_reach_it(vosk, phrases):
    assert vosk.listen(spoken("시작"), Expected(phrases)).guesses == ()


@pytest.mark.parametrize("seconds", [0, 1])
def test_silence_is_no_opinion(vosk, seconds):
    opinion = vosk.listen(silence(seconds), Expected(WORDS))
    assert opinion.guesses == ()
    assert opinion.fit(WORDS) == [0.0] * len(WORDS)


def test_threads_with_changing_grammars_do_not_disturb_each_other(vosk):
    clips = {word: spoken(word) for word in WORDS}

    def hear(number):
        return vosk.listen(clips[WORDS[number]], Expected(WORDS[number:])).guesses[0]

    with ThreadPoolExecutor(3) as pool:
        assert tuple(pool.map(hear, range(len(WORDS)))) == WORDS


def linked_copy(target, without):
    for path in korean_vosk().rglob("*"):
        if path.is_file() and path.name != without:
            link = target / path.relative_to(korean_vosk())
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path.resolve())
    return target


def test_a_truncated_graph_is_an_error_and_not_a_crash(tmp_path):
    with (korean_vosk() / "graph/HCLr.fst").open("rb") as graph:
        (linked_copy(tmp_path, "HCLr.fst") / "graph/HCLr.fst").write_bytes(graph.read(100_000))
    with pytest.raises(ModelError, match="damaged"):
        Vosk(tmp_path)


def test_a_model_that_would_ignore_grammars_is_refused(tmp_path):
    with pytest.raises(ModelError, match="ignores grammars"):
        Vosk(linked_copy(tmp_path, "HCLr.fst"))


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(ModelError, match=f"{tmp_path} holds no Vosk model"):
        Vosk(tmp_path)
