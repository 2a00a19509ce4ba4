import pytest

from host.storage import paths
from host.storage.settings import Settings, SettingsError, load_settings, save_changes

PLAIN = '# Ours\nwake_word = "jarvis"\nspeaker = "Café USB"\nvoice = "piper"\nticks = false\nseat_channels = [2, 1]\n'
WANTED = Settings(wake_word="jarvis", speaker="Café USB", voice="piper", ticks=False, seat_channels=(2, 1))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.toml"


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode(),
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.replace("\n", "\r").encode(),
        PLAIN.replace(" ", "\N{NO-BREAK SPACE}").encode(),
        PLAIN.replace("wake_word", "Wake-Word").replace("jarvis", "Jarvis").replace("piper", "PIPER").encode(),
        PLAIN.replace("ticks = false", "TICKS=False  # too tense").rstrip().encode(),
    ],
)
def test_the_file_reads_the_same_however_it_was_saved(path, content):
    path.write_bytes(content)
    assert load_settings(path) == WANTED


def test_no_file_means_the_defaults(path):
    assert load_settings(path) == Settings()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("volum = 3", 'no setting "volum" (did you mean volume?). The settings, with no [sections], are: wake_word,'),
        ("[sound]\nvolume = 3", 'no setting "sound"'),
        ('voice = "robot"', 'voice must be one of "auto", "piper", "pyttsx3", not "robot"'),
        ("voice = piper", 'write voice = followed by one of "auto", "piper", "pyttsx3"'),
        ("volume = 11", "a whole number from 1 to 10 without quotes, not 11"),
        ("volume = 2.5", "a whole number from 1 to 10"),
        ("volume = true", "a whole number from 1 to 10"),
        ("speech_rate = nan", "a number from 0.6 to 1.6"),
        ("speech_rate = 1,2", "a number from 0.6 to 1.6"),
        ('time_calls = "no"', "true or false"),
        ("seat_channels = [1, 1]", "different channel numbers from 1"),
        ('wake_word = "hi"', "one or two words"),
        ("ticks = true", "ticks is set twice"),
        ("Ticks = true", "ticks is set twice"),
        ('deck = "C:\\Users\\deck.csv"', "single quotes"),
        ("just some words", "one setting a line"),
    ],
)
def test_an_error_names_the_line_and_the_choices(path, line, message):
    path.write_text(f"# Ours\nticks = false\n{line}\n")
    with pytest.raises(SettingsError) as caught:
        load_settings(path)
    assert str(caught.value).startswith(f"{path}, line 3: ") and message in str(caught.value)


def test_a_deck_is_found_beside_the_settings(path):
    path.write_text('deck = "ours.csv"')
    assert load_settings(path).deck == str(path.parent / "ours.csv")


def test_a_change_by_voice_keeps_the_rest_of_the_file(path):
    path.write_bytes(b"# Ours\r\nVolume = 3  # evenings\r\n# ticks = true\r\n")
    save_changes(path, {"volume": 4, "ticks": False})
    assert path.read_bytes() == b"# Ours\r\nVolume = 4  # evenings\r\n# ticks = true\r\nticks = false\r\n"


def test_a_chosen_state_folder_holds_its_own_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    assert paths.settings_file() == tmp_path / "config/tablehost/settings.toml"
    assert paths.settings_file(tmp_path) == tmp_path / "settings.toml"
