"""`tablehost watch` and `tablehost tell`: another program's way to a running host."""

import json
import logging
from pathlib import Path

from host.drivers._socket import SocketError, ask
from host.referee._limits import too_long

log = logging.getLogger(__name__)


def watch(state: Path, *, catch_up: bool) -> int:
    """Until the host stops."""
    for entry in ask(state, {"watch": "game" if catch_up else "new"}, lambda: log.info("Watching %s", state)):
        print(json.dumps(entry), flush=True)
    return 0


def tell(state: Path, text: str, *, as_json: bool) -> int:
    if problem := too_long(text):
        raise SocketError(f"That cannot be said: {problem}.")
    for entry in ask(state, {"tell": text}):
        if as_json or entry["event"] == "say":
            print(json.dumps(entry) if as_json else entry["text"], flush=True)
    return 0
