"""`tablehost hear`: what the host understands in recordings, by the path that live sound takes."""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from audio.cleaning.sorter import ChannelSorter
from audio.files import SoundFileError, stream_sound
from audio.samples import RATE
from grammars.intents import Intent
from grammars.language import MOMENTS
from host.ears.listener import Ears, Finding
from host.messages import Heard, Listen
from host.storage.settings import Settings

BLOCK = RATE // 10
LONGEST_FILE = 3600.0  # seconds


class ContextError(ValueError):
    """No moment of a game has that name."""


def hear_files(context: str, paths: Sequence[str | Path], models_dir: Path, settings: Settings) -> int:
    """Write one line of JSON for each file. A bad file is named, and the others are still heard."""
    if context not in MOMENTS:
        raise ContextError(f'There is no context "{context}". Choose one of: {", ".join(MOMENTS)}')
    ears, status = Ears(models_dir, settings), 0
    for path in paths:
        line: dict[str, object] = {"file": str(path)}
        try:
            heard = [finding for finding in _findings(ears, context, path) if isinstance(finding, Heard)]
        except SoundFileError as error:
            print(error, file=sys.stderr)
            line |= {"intents": [], "error": str(error)}
            status = 1
        else:
            line["intents"] = [
                _as_fields(intent) for one in heard if one.sure and one.parsed for intent in one.parsed.intents
            ]
            line["heard"] = [{"t": round(max(one.began, 0), 2), "text": one.text, "sure": one.sure} for one in heard]
        print(json.dumps(line), flush=True)
    return status


def _as_fields(intent: Intent) -> dict[str, object]:
    """A guess holds the intents that the host would ask about."""
    guessed = {"intents": list(map(_as_fields, intent.slots["intents"]))} if "intents" in intent.slots else {}
    return {"intent": intent.name, **intent.slots, **guessed}


def _findings(ears: Ears, context: str, path: str | Path) -> Iterator[Finding]:
    ears.reset()
    ears.expect(Listen(context, context, free_speech=MOMENTS[context].free_speech), 0.0)
    frames, sorter = 0, None
    for block in stream_sound(path, BLOCK, LONGEST_FILE):
        frames += len(block)
        sorter = sorter or ChannelSorter(block.shape[1])
        yield from ears.feed(sorter.sort(block), frames / RATE)
    yield from ears.flush(frames / RATE)
