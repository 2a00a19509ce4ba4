"""What a running host tells systemd."""

import os
import socket
from contextlib import suppress


class CannotStartError(Exception):
    """Something that restarting would not mend, which the exit status tells systemd."""

    exit_status = os.EX_CONFIG


def notify(message: str) -> None:
    """Tell systemd how the host is doing. Outside a service this does nothing."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.sendto(message.encode(), socket.MSG_DONTWAIT, "\0" + address[1:] if address[0] == "@" else address)
