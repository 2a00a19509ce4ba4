import hashlib
import random
import time
from dataclasses import replace

import pytest
from huggingface_hub import constants

from audio.recognition import download as module
from audio.recognition.download import DownloadError, RemoteFile, download, on_the_hub
from tests.support.file_server import FileServer

CONTENT = random.Random(1).randbytes(300_000)


@pytest.fixture(autouse=True)
def _small_and_quick(monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: None)
    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 10_000)
    monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 1)


@pytest.fixture
def server():
    with FileServer() as server:
        yield server


@pytest.fixture
def remote(server):
    return server.offer("model.bin", CONTENT)


def test_a_file_arrives_and_is_fetched_once(server, remote, tmp_path, capsys):
    assert download(remote, tmp_path).read_bytes() == CONTENT
    assert download(remote, tmp_path).read_bytes() == CONTENT
    assert server.requests == [("model.bin", 0)]
    assert capsys.readouterr().out == ""


def test_dropped_connections_are_taken_up_where_they_ended(server, remote, tmp_path):
    server.most_bytes = [50_000] * 5
    assert download(remote, tmp_path).read_bytes() == CONTENT
    assert [start for _, start in server.requests] == list(range(0, 300_000, 50_000))


def test_a_later_run_goes_on_from_a_failed_one(server, remote, tmp_path):
    server.most_bytes = [120_000, *[0] * 6]
    with pytest.raises(DownloadError, match="could not fetch"):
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
        download(RemoteFile((server.url("gone.bin"),)), tmp_path)


@pytest.mark.parametrize("statuses", [[429], [503], [503, 429, 502, 500]])
def test_a_busy_server_is_asked_again(server, remote, tmp_path, statuses):
    server.statuses = list(statuses)
    assert download(remote, tmp_path).read_bytes() == CONTENT


def test_a_server_that_stays_out_of_order_is_given_up(server, remote, tmp_path):
    server.statuses = [503] * 50
    with pytest.raises(DownloadError, match="answered 503"):
        download(remote, tmp_path)
    assert len(server.requests) == len(module.PAUSES) + 1


@pytest.mark.parametrize("has_revision", [True, False], ids=["main has changed", "a mirror with only main"])
def test_the_pinned_revision_is_asked_for_first(server, tmp_path, monkeypatch, has_revision):
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", server.url("{repo_id}/{revision}/{filename}"))
    server.files = {"a/b/r1/m.bin": CONTENT, "a/b/main/m.bin": b"new"} if has_revision else {"a/b/main/m.bin": CONTENT}
    remote = on_the_hub("a/b", "r1", "m.bin", hashlib.sha256(CONTENT).hexdigest())
    assert download(remote, tmp_path).read_bytes() == CONTENT and server.requests[0] == ("a/b/r1/m.bin", 0)
