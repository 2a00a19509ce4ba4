"""Where the models lie: ours in the package, and the downloaded ones in the models folder."""

import zlib
from functools import cache
from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights") / "voices-at-once.onnx"
ADAPTER = WEIGHTS.with_name("decoder-adapter.safetensors")
DECODER_FILES = ("sound.onnx", "step.onnx", "tables.safetensors", "tokenizer.json")
SOUND_GRAPH, STEP_GRAPH, TABLES, TOKENIZER = DECODER_FILES
ANY_DECODER = r"whisper-(decoder-[0-9a-f]{8}|base\.en-int8)"  # the folders that any release has made
VOSK = "vosk-model-small-en-us-0.15"
VOSK_PASSED = "passed-trial.txt"  # in its folder, so that another model does not inherit it
PIPER_VOICE = "en_US-ljspeech-medium"


class ModelError(Exception):
    """A model is missing or damaged. The message is one line, and ends with the mend."""


@cache
def decoder_name() -> str:
    """A decoder can read only the encoder that it was trained with, so new weights call for a new folder."""
    return f"whisper-decoder-{zlib.crc32(ADAPTER.read_bytes()):08x}"


def decoder_path(models_dir: Path) -> Path:
    """The folder of Whisper's converted decoder, which must be there."""
    folder = models_dir / decoder_name()
    if all((folder / name).is_file() for name in DECODER_FILES):
        return folder
    raise ModelError(f"The Whisper speech model is not in {models_dir}. Run: tablehost setup")


def vosk_path(models_dir: Path) -> Path | None:
    """The folder of the Vosk model. Set-up puts it there only once it has passed its self-test."""
    folder = models_dir / VOSK
    return folder if folder.is_dir() else None


def proven_vosk_path(models_dir: Path) -> Path | None:
    """The same, if it was also found to help on this machine."""
    folder = vosk_path(models_dir)
    return folder if folder and (folder / VOSK_PASSED).is_file() else None


def piper_voice_path(models_dir: Path) -> Path | None:
    """The Piper voice's `.onnx` file, if it is installed. Its settings lie beside it, with `.json` added."""
    voice = models_dir / "piper" / f"{PIPER_VOICE}.onnx"
    return voice if all(map(Path.is_file, [voice.with_suffix(".onnx.json"), *piper_halves(voice)])) else None


def piper_halves(voice: Path) -> tuple[Path, Path]:
    """Set-up makes them from the published file, and they are what speaks."""
    return voice.with_suffix(".reader"), voice.with_suffix(".vocoder")
