"""Where the models lie: ours in the package, and the downloaded ones in the models folder."""

import zlib
from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights") / "voices-at-once.onnx"
ADAPTER = WEIGHTS.with_name("decoder-adapter.safetensors")
# A decoder can read only the encoder that it was trained with, so new weights call for a new folder.
DECODER = f"whisper-decoder-{zlib.crc32(ADAPTER.read_bytes()):08x}"
DECODER_FILES = ("model.bin", "config.json", "vocabulary.json", "tokenizer.json")
VOSK = "vosk-model-small-en-us-0.15"
VOSK_PASSED = "passed-trial.txt"  # in its folder, so that another model does not inherit it
PIPER_VOICE = "en_US-ljspeech-medium"


class ModelError(Exception):
    """A model is missing or damaged. The message is one line, and ends with the mend."""


def decoder_path(models_dir: Path) -> Path:
    """The folder of Whisper's converted decoder, which must be there."""
    if all((models_dir / DECODER / name).is_file() for name in DECODER_FILES):
        return models_dir / DECODER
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
    return voice if voice.is_file() and voice.with_suffix(".onnx.json").is_file() else None
