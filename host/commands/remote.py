"""`tablehost watch` and `tablehost tell`: another program's way to a running host."""

import json
import logging
from pathlib import Path

from host.drivers.control import SocketError, ask, following
from host.referee.limits import too_long

log = logging.getLogger(__name__)


def watch(state: Path, *, catch_up: bool, follow: bool = False) -> int:
    """Until the host stops or, with `follow`, for ever."""

    def note(is_up: bool = True) -> None:
        log.info("Watching %s" if is_up else "Waiting for a host in %s", state)

    wanted = "game" if catch_up else "new"
    for entry in following(state, wanted, "game", note) if follow else ask(state, {"watch": wanted}, note):
        print(json.dumps(entry), flush=True)
    return 0


def tell(state: Path, text: str, *, as_json: bool) -> int:
    if problem := too_long(text):
        raise SocketError(f"That cannot be said: {problem}.")
    for entry in ask(state, {"tell": text}):
        if as_json or entry["event"] == "say":
            print(json.dumps(entry) if as_json else entry["text"], flush=True)
    return 0
