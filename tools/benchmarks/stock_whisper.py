"""Whisper base.en as it was published, for faster-whisper to run as the peer."""

from pathlib import Path

from huggingface_hub import hf_hub_download

from audio.recognition.convert import convert_whisper
from host.storage.paths import models_dir

FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")


def stock_whisper() -> Path:
    folder = models_dir() / "peer-base.en-int8"
    if not (folder / "tokenizer.json").is_file():  # the last to be written
        fetched = [Path(hf_hub_download("openai/whisper-base.en", name)) for name in FILES]
        convert_whisper(fetched[0].parent, folder)
    return folder
