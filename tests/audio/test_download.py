import random
from dataclasses import replace

import pytest

from audio.download import DownloadError, RemoteFile, download
from tests.audio.file_server import FileServer

CONTENT = random.Random(1).randbytes(300_000)


@pytest.fixture
def server():
    with FileServer() as server:
        yield server


@pytest.fixture
def remote(server):
    return server.offer("model.bin", CONTENT, patience=1.0)


def test_a_file_arrives_with_a_progress_bar_and_is_fetched_once(server, remote, tmp_path, capsys):
    assert download(remote, tmp_path).read_bytes() == CONTENT
    assert download(remote, tmp_path).read_bytes() == CONTENT
    assert server.requests == [("model.bin", 0)]
    printed = capsys.readouterr()
    assert "model.bin: 100%" in printed.err
    assert printed.out == ""


def test_dropped_connections_are_taken_up_where_they_ended(server, remote, tmp_path):
    server.most_bytes = [50_000] * 5
    assert download(remote, tmp_path).read_bytes() == CONTENT
    assert [start for _, start in server.requests] == list(range(0, 300_000, 50_000))


def test_a_later_run_goes_on_from_a_failed_one(server, remote, tmp_path):
    server.most_bytes = [120_000, 0, 0, 0]
    with pytest.raises(DownloadError, match="closed early"):
        download(remote, tmp_path)
    assert not (tmp_path / "model.bin").exists()
    assert download(remote, tmp_path).read_bytes() == CONTENT
    assert server.requests[-1] == ("model.bin", 120_000)


@pytest.mark.parametrize("ranges", [True, False])
@pytest.mark.parametrize("left", [CONTENT[:1000], CONTENT, bytes(1000), bytes(400_000)], ids=len)
def test_whatever_an_earlier_run_left_the_file_comes_out_whole(server, remote, tmp_path, left, ranges):
    server.ranges = ranges
    (tmp_path / "model.bin.part").write_bytes(left)
    assert download(remote, tmp_path).read_bytes() == CONTENT
    assert [path.name for path in tmp_path.iterdir()] == ["model.bin"]


def test_the_wrong_file_is_not_kept(remote, tmp_path):
    with pytest.raises(DownloadError, match=r"model\.bin does not have the expected checksum"):
        download(replace(remote, sha256="0" * 64), tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_missing_file_names_its_address(server, tmp_path):
    with pytest.raises(DownloadError, match=r"/gone\.bin answered 404"):
        download(RemoteFile(server.url("gone.bin")), tmp_path)


def test_a_server_that_never_answers_is_asked_once(server, remote, tmp_path):
    server.silent = True
    with pytest.raises(DownloadError, match="timed out"):
        download(remote, tmp_path)
    assert len(server.requests) == 1
