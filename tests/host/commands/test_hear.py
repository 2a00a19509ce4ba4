import json

import numpy as np
import pytest
import soundfile

from audio.recognition.models import ModelError
from audio.samples import RATE, resample
from host.commands.hear import ContextError, hear_files
from host.storage.settings import Settings
from tests.support.speakers import installed_models, korean_vosk, say, silence


def test_every_file_gets_a_line_in_any_format_and_a_bad_one_is_named(tmp_path, capsys):
    soundfile.write(tmp_path / "tight.wav", say("seven"), RATE)
    (tmp_path / "bad.wav").write_text("not sound")
    soundfile.write(tmp_path / "stereo.flac", np.outer(resample(say("nine"), RATE, 44_100), [1, 0.5]), 44_100)
    soundfile.write(tmp_path / "empty.wav", silence(1), RATE)
    files = [str(tmp_path / name) for name in ("tight.wav", "bad.wav", "stereo.flac", "empty.wav")]
    assert hear_files("number", files, installed_models(), Settings()) == 1
    printed = capsys.readouterr()
    assert [(line["file"], line["intents"]) for line in map(json.loads, printed.out.splitlines())] == [
        (files[0], [{"intent": "number", "value": 7}]),
        (files[1], []),
        (files[2], [{"intent": "number", "value": 9}]),
        (files[3], []),
    ]
    assert printed.err.startswith(f"{files[1]}: not a readable sound file")


def test_an_unknown_context_lists_the_choices(tmp_path):
    with pytest.raises(ContextError, match=r"yes_no.*building"):
        hear_files("yesno", [], tmp_path, Settings())


def test_missing_models_name_the_mend(tmp_path):
    with pytest.raises(ModelError, match="Run: tablehost setup"):
        hear_files("yes_no", [], tmp_path, Settings())


def test_a_broken_vosk_folder_leaves_the_host_hearing(tmp_path, capsys, caplog):
    soundfile.write(tmp_path / "yes.wav", say("yes"), RATE)
    assert hear_files("yes_no", [tmp_path / "yes.wav"], installed_models(), Settings(vosk_model=str(tmp_path))) == 0
    assert json.loads(capsys.readouterr().out)["intents"] == [{"intent": "yes"}]
    assert "Listening without Vosk" in caplog.text


def test_with_vosk_among_the_recognisers_the_same_is_heard(tmp_path, capsys):
    soundfile.write(tmp_path / "stop.wav", say("computer, stop"), RATE)
    assert (
        hear_files("building", [tmp_path / "stop.wav"], installed_models(), Settings(vosk_model=str(korean_vosk())))
        == 0
    )
    assert json.loads(capsys.readouterr().out)["intents"] == [{"intent": "pause"}]
