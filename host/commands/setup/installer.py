"""`tablehost setup`: fetch the models, and keep only those that prove to work."""

import importlib.util
import os
import re
import shutil
import sys
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from audio.devices.choice import DeviceError
from audio.recognition import models
from audio.recognition.convert import convert_whisper
from audio.recognition.decoder import Decoder
from audio.recognition.download import DownloadError, RemoteFile, check, download, on_the_hub
from audio.recognition.models import ModelError
from audio.recognition.recognisers import Expected, Recogniser
from audio.recognition.vosk import Vosk
from audio.samples import RATE, Samples
from audio.speaking.vocoding import halve
from audio.speaking.voices import Engine, Voice, VoiceError, choose_engines
from grammars import words
from grammars.language import load
from host.commands.setup.speakers import check_speakers
from host.commands.setup.vosk_trial import settle_vosk
from host.ears import Ears
from host.storage.lock import LockError, locked
from host.storage.settings import Settings, SettingsError, load_settings

TEST_PHRASES: tuple[str, ...] = tuple(load("addressing")["test_phrases"])
Spoken = Mapping[str, Samples]


@dataclass(frozen=True)
class Catalogue:
    """Where the models are published."""

    whisper: tuple[RemoteFile, ...]
    piper: tuple[RemoteFile, ...]
    vosk: RemoteFile


def published() -> Catalogue:
    whisper = partial(on_the_hub, "openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb")
    piper = partial(on_the_hub, "rhasspy/piper-voices", "c10ece1aade47bb51c153c893d14e5bf8e5b7117")
    voice = f"en/en_US/ljspeech/medium/{models.PIPER_VOICE}"
    return Catalogue(
        whisper=(
            whisper("tokenizer.json", "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566"),
            whisper("model.safetensors", "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b"),
        ),
        piper=(
            piper(f"{voice}.onnx.json", "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860"),
            piper(f"{voice}.onnx", "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22"),
        ),
        vosk=RemoteFile(
            (f"https://alphacephei.com/vosk/models/{models.VOSK}.zip",),
            "30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498",
        ),
    )


def run_setup(
    models_dir: Path, source: Path | None, *, with_vosk: bool = True, catalogue: Catalogue | None = None
) -> int:
    """Install from the network, or only from the folder `source`. Succeeds once Whisper works."""
    if source is not None and not source.is_dir():
        raise ModelError(f"{source} is not a folder. Name the folder that holds the model files")
    installer = Installer(models_dir, source, catalogue or published())
    if importlib.util.find_spec("piper"):
        _report("Piper voice", installer.piper, "The plainer pyttsx3 voice will speak.")
    spoken = _speak_test_phrases(models_dir)
    if not _report("Whisper", lambda: installer.whisper(spoken), "Mend that, then run tablehost setup again."):
        return 1
    without = "Carrying on with Whisper, which hears commands without it."
    if with_vosk and _report("Vosk", lambda: installer.vosk(spoken), without, done="installed"):
        vosk_trial_report(models_dir)
    with suppress(OSError):
        (models_dir / "downloads").rmdir()  # only if no download waits to be resumed
    print(f"Ready to play. The models are in {models_dir}", flush=True)
    return 0


def try_sound(settings_path: Path, state: Path) -> None:
    """Set-up succeeds without: the devices may be plugged in later."""
    try:
        with locked(state):
            for found in check_speakers(load_settings(settings_path), state):
                print(found.finding, flush=True)
    except (DeviceError, SettingsError, LockError) as error:
        print(f"The speakers were not tried. {error}", file=sys.stderr, flush=True)


class Installer:
    """Each model is put together beside its place and moved in when it works, so a cut-off run leaves no half."""

    def __init__(self, models_dir: Path, source: Path | None, catalogue: Catalogue) -> None:
        self._models_dir, self._source, self._catalogue = models_dir, source, catalogue
        self._downloads = models_dir / "downloads"

    def whisper(self, spoken: Spoken) -> None:
        name = models.decoder_name()
        if self._works(name, Decoder, spoken):
            return
        converted = self._in_source(f"{name}/{models.STEP_GRAPH}")
        with self._staged(name) as staged:
            if converted:
                shutil.copytree(converted.parent, staged)
            else:
                convert_whisper(self._fetch(self._catalogue.whisper, name), staged, words.all_pronunciations())
            self_test(Decoder(staged), spoken)
        for folder in self._models_dir.iterdir():
            if folder.name != name and re.fullmatch(models.ANY_DECODER, folder.name):  # made for other weights
                shutil.rmtree(folder, ignore_errors=True)

    def piper(self) -> None:
        files, folder = self._catalogue.piper, self._models_dir / "piper"
        try:
            for remote in files:
                check(folder / remote.name, remote)
        except (DownloadError, FileNotFoundError):
            folder = self._fetch(files, "piper")
        else:
            if _speaks(self._models_dir):
                return
        with self._staged("piper") as staged:
            staged.mkdir()
            for remote in files:
                shutil.copyfile(folder / remote.name, staged / remote.name)
            halve(staged / files[-1].name)

    def vosk(self, spoken: Spoken) -> None:
        if self._works(models.VOSK, Vosk, spoken):
            return
        if not spoken:
            raise ModelError("there is no voice to test it with")
        remote = self._catalogue.vosk
        with self._staged(models.VOSK) as staged:
            if unpacked := self._in_source("am/final.mdl"):
                shutil.copytree(unpacked.parent.parent, staged, ignore=shutil.ignore_patterns(models.VOSK_PASSED))
            else:
                _unpack(self._fetch((remote,), models.VOSK) / remote.name, staged)
            self_test(Vosk(staged), spoken)

    def _works(self, name: str, load: Callable[[Path], Recogniser], spoken: Spoken) -> bool:
        try:
            self_test(load(self._models_dir / name), spoken)
        except ModelError:
            return False
        return True

    def _fetch(self, files: tuple[RemoteFile, ...], name: str) -> Path:
        """The folder that holds these files."""
        if self._source is None:
            for remote in files:
                download(remote, self._downloads / name)
            return self._downloads / name
        found = self._in_source(files[-1].name)
        if missing := [remote.name for remote in files if not (found and found.with_name(remote.name).is_file())]:
            raise ModelError(f"{self._source} lacks {', '.join(missing)}")
        assert found
        for remote in files:  # another Whisper has the same file names, and would write nonsense
            try:
                check(found.with_name(remote.name), remote)
            except DownloadError as error:
                raise ModelError(f"{error}. Fetch it again from {remote.urls[-1]}") from error
        return found.parent

    def _in_source(self, pattern: str) -> Path | None:
        if self._source is None:
            return None
        return next((path for depth in range(3) for path in sorted(self._source.glob("*/" * depth + pattern))), None)

    @contextmanager
    def _staged(self, name: str) -> Iterator[Path]:
        workshop, target = self._models_dir / f".{name}.new", self._models_dir / name
        shutil.rmtree(workshop, ignore_errors=True)
        workshop.mkdir(parents=True)
        try:
            yield workshop / name
            for path in filter(Path.is_file, workshop.rglob("*")):
                with path.open("rb") as file:
                    os.fsync(file.fileno())
            shutil.rmtree(target, ignore_errors=True)
            (workshop / name).replace(target)
        except ModelError:
            shutil.rmtree(self._downloads / name, ignore_errors=True)  # whole, but of no use
            raise
        finally:
            shutil.rmtree(workshop, ignore_errors=True)
        shutil.rmtree(self._downloads / name, ignore_errors=True)


def self_test(recogniser: Recogniser, spoken: Spoken) -> None:
    """The recogniser must pick most of the spoken phrases out from among all of them."""
    phrases = tuple(spoken)
    heard = 0
    for number, samples in enumerate(spoken.values()):
        opinion = recogniser.listen(np.pad(samples, RATE // 3), Expected(phrases))
        fits = list(opinion.fit(phrases))
        own = fits.pop(number)
        heard += own > max(fits, default=-np.inf) and own > -5
    if 2 * heard < len(phrases):
        raise ModelError(f"it heard {heard} of {len(phrases)} test phrases")


def _speaks(models_dir: Path) -> bool:
    """Whether the Piper voice is installed, and its halves are whole."""
    if (model := models.piper_voice_path(models_dir)) is None:
        return False
    with suppress(VoiceError), closing(Voice([Engine("piper", str(model))])) as voice:
        return bool(len(voice.render(TEST_PHRASES[0])))
    return False


def _speak_test_phrases(models_dir: Path) -> Spoken:
    try:
        with closing(Voice(choose_engines("auto", models_dir))) as voice:
            return {phrase: voice.render(phrase) for phrase in TEST_PHRASES}
    except VoiceError as error:
        print(f"{error}. The recognisers are checked without speech.", file=sys.stderr)
        return {}


def vosk_trial_report(models_dir: Path) -> None:
    print("Trying whether Vosk helps on this machine. That can take a few minutes.", flush=True)
    try:
        with closing(Voice(choose_engines("auto", models_dir))) as voice:
            finding = settle_vosk(models_dir / models.VOSK, Ears(models_dir, Settings()), voice.render)
    except (ModelError, VoiceError, OSError) as error:
        print(f"Vosk is off, as it could not be tried: {error}.", file=sys.stderr, flush=True)
    else:
        print(f"Vosk is {'on' if finding.helps else 'off'}. {finding.reason}.", flush=True)


def _unpack(archive: Path, target: Path) -> None:
    unpacked = target.with_name("unpacked")
    try:
        with zipfile.ZipFile(archive) as file:
            file.extractall(unpacked)
    except zipfile.BadZipFile as error:
        raise ModelError(f"{archive.name} is not a whole zip file") from error
    if (acoustic_model := next(unpacked.glob("**/am/final.mdl"), None)) is None:
        raise ModelError(f"{archive.name} holds no Vosk model")
    acoustic_model.parent.parent.replace(target)


def _report(part: str, install: Callable[[], None], otherwise: str, done: str = "ready") -> bool:
    try:
        install()
    except (DownloadError, ModelError, OSError) as error:
        print(f"{part} is not installed: {error}. {otherwise}", file=sys.stderr, flush=True)
        return False
    print(f"{part} is {done}.", flush=True)
    return True
