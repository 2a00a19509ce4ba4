"""The training command from end to end, on a few clips by synthetic voices. It needs the `train` extra."""

import numpy as np
import pytest
import soundfile

from audio.recognition.encoder import Encoder
from audio.recognition.models import WEIGHTS
from audio.samples import RATE
from tests.support.speakers import hiss, say
from tools.scenes.clips import is_held_out

training = pytest.importorskip("tools.training.__main__", reason='training needs: pip install -e ".[train]"')
labelling = pytest.importorskip("tools.scenes.labelling")

VOICES = ("flite:rms", "flite:slt", "flite:awb")
WORDS = ("computer", "stop", "yes", "no", "seven", "lemon", "window", "garden", "summer")
SENTENCE = "repeat the score faster and continue with small rabbits under heavy mountains"


def write(path, samples, **how):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.pad(samples, RATE // 5), RATE, **how)


def names(pattern):
    """Three speakers who are trained on and three who are held out, each with a number and a voice."""
    for side in (False, True):
        yield from zip((n for n in range(100) if is_held_out(pattern.format(n), 6) == side), VOICES, strict=False)


@pytest.fixture
def folders(tmp_path):
    voices, corpora, opus = tmp_path / "voices", tmp_path / "corpora", {"format": "OGG", "subtype": "OPUS"}
    write(voices / "noise" / "hiss__room.opus", hiss(3, 0.1), **opus)
    for number, voice in names("sc-{}"):
        for word in WORDS:
            write(voices / "training" / f"{word}__sc-{number}.opus", say(word, voice), **opus)
    for number, voice in names("ls-{}"):
        chapter = corpora / "LibriSpeech" / "dev-clean" / str(number) / "1"
        write(chapter / f"{number}-1-0.flac", say(SENTENCE, voice))
        (chapter / f"{number}-1.trans.txt").write_text(f"{number}-1-0 {SENTENCE.upper()}\n")
    children = corpora / "speechocean762"
    for number, voice in names("so-{}"):
        write(children / "WAVE" / f"{number}.wav", say(SENTENCE, voice))
        (children / "train").mkdir(exist_ok=True)
        rows = {"spk2age": 7, "utt2spk": number, "wav.scp": f"WAVE/{number}.wav", "text": SENTENCE}
        for table, value in rows.items():
            with (children / "train" / table).open("a") as file:
                print(number, value, file=file)
    write(corpora / "common-voice" / "main" / "clips" / "talk_1.mp3", say(SENTENCE))
    (corpora / "an4").mkdir()
    return voices, corpora


def test_it_labels_trains_and_goes_on_from_the_weights_that_it_kept(folders, tmp_path, capsys):
    progress, times = tmp_path / "progress", tmp_path / "times"
    labelling.main([*map(str, folders), "librispeech", "speechocean", "--out", str(times)])
    options = [*folders, "--work", tmp_path / "work", "--word-times", times, "--size", 0.008, "--progress", progress]
    training.main([*map(str, options), "--steps", "2"])
    assert "development at 2:" in capsys.readouterr().out
    weights = progress / WEIGHTS.name
    assert weights.read_bytes() != WEIGHTS.read_bytes()
    assert np.isfinite(Encoder(weights).listen(say("lemon")).streams).all()
    (tmp_path / "work" / "checkpoint.pt").unlink()  # as on another machine
    training.main([*map(str, options), "--steps", "3"])
    assert "making" not in capsys.readouterr().out
    assert [row.split("\t")[0] for row in (progress / "curve.tsv").read_text().splitlines()] == ["step", "2", "3"]


def test_a_missing_corpus_is_named(folders, capsys):
    (folders[1] / "an4").rmdir()
    with pytest.raises(SystemExit):
        training.main(list(map(str, folders)))
    assert "an4; run: python -m tools.scenes.gather" in capsys.readouterr().err
