import io
import shutil
import zipfile
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from safetensors.numpy import save

from audio.recognition import models
from audio.recognition.decoder import Decoder
from audio.recognition.download import RemoteFile
from audio.recognition.models import ModelError
from audio.recognition.recognisers import Expected
from host.commands.setup import installer
from host.commands.setup.installer import Catalogue, Installer, run_setup
from tests.support.file_server import FileServer
from tests.support.speakers import KOREAN, installed_models, korean_vosk, say, silence


@pytest.fixture
def server():
    with FileServer() as server:
        yield server


@pytest.fixture
def catalogue(server):
    """Every address is the test's own server, which starts out with none of the files."""

    def local(remote):
        return RemoteFile((server.url(remote.name),))

    real = installer.published()
    return Catalogue(tuple(map(local, real.whisper)), tuple(map(local, real.piper)), local(real.vosk))


@pytest.fixture
def with_whisper(tmp_path):
    (tmp_path / models.decoder_name()).symlink_to(models.decoder_path(installed_models()))
    return tmp_path


@cache
def untrained_whisper():
    """The published files, for a model of one layer."""
    width, words, rng = 512, 51865, np.random.default_rng(0)
    linear = [f"{one}.{part}_proj" for one in ("self_attn", "encoder_attn") for part in ("q", "k", "v", "out")]
    shapes = {"embed_positions": (448, width), "embed_tokens": (words, width), "layer_norm": (width,)}
    shapes |= {f"layers.0.{name}": (width, width) for name in linear}
    shapes |= {"layers.0.fc1": (4 * width, width), "layers.0.fc2": (width, 4 * width)}
    shapes |= {f"layers.0.{name}_layer_norm": (width,) for name in ("final", "self_attn", "encoder_attn")}
    tensors = {
        f"model.decoder.{name}.weight": rng.integers(-9, 9, shape, "b").astype("e") / 90
        for name, shape in shapes.items()
    }
    tensors |= {
        f"model.decoder.{name}.bias": np.zeros(shape[-1 if "norm" in name else 0], "f")
        for name, shape in shapes.items()
        if "k_proj" not in name
    }
    return {
        "model.safetensors": save(tensors),
        "tokenizer.json": (models.decoder_path(installed_models()) / "tokenizer.json").read_bytes(),
    }


def test_whisper_is_downloaded_and_converted_in_spite_of_a_dropped_connection(server, catalogue, tmp_path):
    server.files = untrained_whisper()
    server.most_bytes = [None, 100_000]
    Installer(tmp_path, None, catalogue).whisper({})
    assert [name for name, _ in server.requests].count("model.safetensors") == 2
    assert Decoder(models.decoder_path(tmp_path)).listen(silence(1), Expected(())).guesses
    assert not list((tmp_path / "downloads").iterdir())


def test_a_whisper_that_cannot_hear_is_not_installed(server, catalogue, tmp_path):
    server.files = untrained_whisper()
    with pytest.raises(ModelError, match="of 3 test phrases"):
        Installer(tmp_path, None, catalogue).whisper({phrase: say(phrase) for phrase in installer.TEST_PHRASES})
    with pytest.raises(ModelError, match="Run: tablehost setup"):
        models.decoder_path(tmp_path)


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json"])
def test_a_truncated_file_in_a_local_folder_is_reported(catalogue, tmp_path, name):
    for file, content in untrained_whisper().items():
        (tmp_path / file).write_bytes(content[: len(content) // 2] if file == name else content)
    with pytest.raises(ModelError, match="does not hold a whole Whisper model"):
        Installer(tmp_path / "models", tmp_path, catalogue).whisper({})


def test_another_whisper_in_a_local_folder_is_refused(tmp_path):
    for file, content in untrained_whisper().items():
        (tmp_path / file).write_bytes(content)
    with pytest.raises(ModelError, match=r"Fetch it again from .*/openai/whisper-base/"):
        Installer(tmp_path / "models", tmp_path, installer.published()).whisper({})


def test_the_decoders_of_earlier_weights_make_way_and_other_folders_stay(catalogue, tmp_path):
    others = {"whisper-small", "whisper-base", "whisper-decoder-mine", "whisper-base.en-int8.kept"}
    for name in ("whisper-base.en-int8", "whisper-decoder-0123abcd", *others):
        (tmp_path / name).mkdir()
    Installer(tmp_path, installed_models(), catalogue).whisper({})
    assert {folder.name for folder in tmp_path.iterdir()} == {models.decoder_name(), *others}


def test_a_copied_models_folder_mends_a_damaged_one_with_no_network(server, catalogue, tmp_path, capsys):
    (tmp_path / models.decoder_name()).mkdir()
    for name in models.DECODER_FILES:
        (tmp_path / models.decoder_name() / name).write_text("damaged")
    assert run_setup(tmp_path, installed_models(), catalogue=catalogue) == 0
    assert "Whisper is ready" in capsys.readouterr().out
    assert Decoder(models.decoder_path(tmp_path)).listen(say("yes"), Expected(())).guesses[0].lower() == "yes"
    assert server.requests == []


def test_without_whisper_it_fails_and_says_what_is_missing(catalogue, tmp_path, capsys):
    assert run_setup(tmp_path / "models", tmp_path, catalogue=catalogue) == 1
    assert "lacks tokenizer.json, model.safetensors" in capsys.readouterr().err
    with pytest.raises(ModelError, match="is not a folder"):
        run_setup(tmp_path, tmp_path / "nowhere", catalogue=catalogue)


@pytest.mark.parametrize(("fault", "reason"), [("refusal", "403"), ("checksum", "checksum"), ("junk", "zip")])
def test_it_carries_on_without_vosk(server, catalogue, with_whisper, capsys, fault, reason):
    server.files[catalogue.vosk.name] = b"<html>Sign in to the network</html>"
    server.statuses = [403] * 9 * (fault == "refusal")
    vosk = replace(catalogue.vosk, sha256="0" * 64 if fault == "checksum" else "")
    assert run_setup(with_whisper, None, catalogue=replace(catalogue, vosk=vosk)) == 0
    [line] = [line for line in capsys.readouterr().err.splitlines() if line.startswith("Vosk is not installed")]
    assert reason in line
    assert "Carrying on with Whisper" in line
    assert models.vosk_path(with_whisper) is None


@pytest.fixture
def published_voice():
    pytest.importorskip("piper")
    return models.piper_voice_path(installed_models()) or pytest.skip("the Piper voice is not installed")


def test_vosk_can_be_left_out_and_the_voice_is_installed(server, catalogue, with_whisper, published_voice):
    voice = tuple(server.offer(one.name, published_voice.with_name(one.name).read_bytes()) for one in catalogue.piper)
    assert run_setup(with_whisper, None, with_vosk=False, catalogue=replace(catalogue, piper=voice)) == 0
    assert [name for name, _ in server.requests] == [remote.name for remote in voice]
    assert models.piper_voice_path(with_whisper).read_bytes() == published_voice.read_bytes()


@pytest.mark.parametrize("half", [None, b"damaged"])
def test_a_voice_whose_halves_are_missing_or_damaged_is_mended_with_no_download(
    server, catalogue, tmp_path, published_voice, half
):
    voice = shutil.copytree(published_voice.parent, tmp_path / "piper") / published_voice.name
    _, vocoder = models.piper_halves(voice)
    whole = vocoder.read_bytes()
    vocoder.write_bytes(half) if half else vocoder.unlink()
    Installer(tmp_path, None, catalogue).piper()
    assert vocoder.read_bytes() == whole
    assert not server.requests


def test_a_file_that_is_no_voice_is_not_kept(server, catalogue, tmp_path):
    voice = tuple(server.offer(remote.name, b"{}") for remote in catalogue.piper)
    with pytest.raises(ModelError, match="not the voice"):
        Installer(tmp_path, None, replace(catalogue, piper=voice)).piper()
    assert models.piper_voice_path(tmp_path) is None


@pytest.mark.long
def test_vosk_is_downloaded_unpacked_and_kept_if_it_hears(server, catalogue, tmp_path):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        for path in korean_vosk().rglob("*"):
            file.write(path, path.relative_to(korean_vosk().parent))
    remote = server.offer("vosk.zip", archive.getvalue())
    spoken = {word: say(word, KOREAN) for word in ("다섯", "코끼리", "시작")}
    Installer(tmp_path, None, replace(catalogue, vosk=remote)).vosk(spoken)
    assert (models.vosk_path(tmp_path) / "am/final.mdl").is_file()


def test_a_vosk_model_that_fails_the_spoken_test_is_not_kept(catalogue, tmp_path):
    with pytest.raises(ModelError, match="heard 0 of 3"):
        Installer(tmp_path, korean_vosk(), catalogue).vosk({phrase: say(phrase) for phrase in installer.TEST_PHRASES})
    assert not list(tmp_path.iterdir())
