import os

import numpy as np
import pytest
import soundfile

from audio.files import SoundFileError, SoundWriter, check_sound, read_sound, stream_sound
from audio.samples import RATE


def tone(rate, seconds=1.0, channels=1):
    wave = 0.4 * np.sin(2 * np.pi * 440 * np.arange(int(rate * seconds)) / rate)
    return np.tile(wave[:, None], channels)


@pytest.mark.parametrize(
    ("name", "rate", "channels", "subtype"),
    [
        ("a.wav", 16_000, 1, "PCM_16"),
        ("a.wav", 8_000, 1, "ULAW"),
        ("a.wav", 96_000, 4, "FLOAT"),
        ("a.flac", 44_100, 2, "PCM_24"),
        ("a.aiff", 22_050, 1, "PCM_16"),
        ("a.ogg", 48_000, 2, "OPUS"),
        ("a.mp3", 44_100, 1, "MPEG_LAYER_III"),
    ],
)
def test_every_ordinary_format_gives_the_same_sound(tmp_path, name, rate, channels, subtype):
    soundfile.write(tmp_path / name, tone(rate, channels=channels), rate, subtype)
    samples = read_sound(tmp_path / name)
    assert (samples.shape, samples.dtype) == ((RATE, channels), np.float32)
    assert np.abs(samples - tone(RATE))[800:-800].max() < 0.05


def test_the_content_decides_the_format_not_the_name(tmp_path):
    soundfile.write(tmp_path / "a.flac", tone(RATE), RATE)
    assert len(read_sound((tmp_path / "a.flac").rename(tmp_path / "a.raw"))) == RATE


def test_blocks_join_up_to_the_whole_file(tmp_path):
    soundfile.write(tmp_path / "a.wav", tone(44_100, 2.51), 44_100)
    blocks = list(stream_sound(tmp_path / "a.wav", 320))
    assert {len(block) for block in blocks[:-1]} == {320}
    assert np.array_equal(np.concatenate(blocks), read_sound(tmp_path / "a.wav"))


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.mkdir(), "not a file"),
        (os.mkfifo, "not a file"),
        (lambda path: path.write_bytes(b""), "not a readable sound file"),
        (lambda path: path.write_text("hello" * 99), "not a readable sound file"),
        (lambda path: soundfile.write(path, tone(RATE, 0), RATE), "holds no sound"),
        (lambda path: soundfile.write(path, tone(RATE, 61), RATE), "the limit is 60 s"),
        (lambda path: soundfile.write(path, tone(RATE, 0.1, 17), RATE), "the limit is 16"),
        (lambda path: soundfile.write(path, tone(100), 100), "8000 to 192000"),
        (lambda path: soundfile.write(path, tone(RATE) * np.nan, RATE, "FLOAT"), "not numbers"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, make, reason):
    make(tmp_path / "bad.wav")
    with pytest.raises(SoundFileError, match=f"bad.wav: .*{reason}"):
        read_sound(tmp_path / "bad.wav")


def test_a_written_file_reads_back(tmp_path):
    writer = SoundWriter(tmp_path / "out.flac", channels=2)
    writer.write(tone(RATE, channels=2))
    writer.close()
    assert check_sound(tmp_path / "out.flac") == 2


@pytest.mark.parametrize(("name", "reason"), [("nowhere/out.wav", "no folder"), ("out.txt", "end the name in")])
def test_a_place_that_cannot_be_written_is_refused(tmp_path, name, reason):
    with pytest.raises(SoundFileError, match=reason):
        SoundWriter(tmp_path / name)
