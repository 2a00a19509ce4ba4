import re

import pytest

from audio.recognition import models
from host.commands.setup import installer, vosk_trial
from host.commands.setup.vosk_trial import Finding, Tally, compared, settle_vosk
from host.ears.listener import optional_recognisers
from host.storage.settings import Settings
from tests.support.speakers import installed_models, korean_vosk


@pytest.fixture
def with_vosk(tmp_path):
    """A models folder in which the Korean model stands in the English one's place."""
    (tmp_path / models.decoder_name()).symlink_to(models.decoder_path(installed_models()))
    (tmp_path / models.VOSK).mkdir()
    for part in korean_vosk().iterdir():
        (tmp_path / models.VOSK / part.name).symlink_to(part)
    return tmp_path


@pytest.mark.parametrize(
    ("using", "verdict"),
    [
        (Tally(11, 1, 0.6), "It helps"),
        (Tally(10, 1, 0.5), "It does not help"),
        (Tally(14, 2, 0.5), "It causes mistakes"),
        (Tally(14, 0, 0.9), "It is too slow"),
    ],
)
def test_it_must_hear_more_mistake_no_more_and_be_quick(using, verdict):
    finding = compared(Tally(10, 1, 0.5), using, 300, 14, 10)
    assert (finding.helps, finding.reason.partition(":")[0]) == (verdict == "It helps", verdict)


def test_the_host_loads_it_only_while_it_has_passed(with_vosk, monkeypatch):
    assert optional_recognisers(with_vosk, Settings()) == []
    for helps in (True, False):
        monkeypatch.setattr(vosk_trial, "try_vosk", lambda *_, helps=helps: Finding(helps, ""))
        settle_vosk(with_vosk / models.VOSK, None, None)
        assert len(optional_recognisers(with_vosk, Settings())) == helps


def test_it_is_not_even_loaded_on_a_board_with_too_little_memory(with_vosk, monkeypatch):
    monkeypatch.setattr(vosk_trial, "_installed_megabytes", lambda: 950)
    finding = settle_vosk(with_vosk / models.VOSK, None, None)
    assert not finding.helps
    assert 100 < int(re.match(r"It takes (\d+) MB of memory", finding.reason)[1]) < 1000


def test_set_up_turns_off_a_model_that_does_not_help_and_says_why(with_vosk, capsys, monkeypatch):
    monkeypatch.setattr(vosk_trial, "CONDITIONS", ((1.0, 0.01),))
    monkeypatch.setattr(vosk_trial, "MOST_DELAY", float("inf"))
    installer.vosk_trial_report(with_vosk)
    said = capsys.readouterr().out
    heard = re.search(r"Vosk is off. It does not help: with it the host heard (\d) of 7 .*? (\d) without", said)
    assert heard and int(heard[1]) == int(heard[2]) >= 4, said
    assert models.proven_vosk_path(with_vosk) is None


def test_every_download_has_a_checksum():
    catalogue = installer.published()
    assert all(
        re.fullmatch("[0-9a-f]{64}", one.sha256) for one in (*catalogue.whisper, *catalogue.piper, catalogue.vosk)
    )
