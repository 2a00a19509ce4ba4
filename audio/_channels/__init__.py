"""Works out what each of a microphone board's channels holds, from the sound alone."""

from audio._channels.clip import Wiring, wiring_of
from audio._channels.roles import Role, roles_in
from audio._channels.stream import ChannelSorter

__all__ = ["ChannelSorter", "Role", "Wiring", "roles_in", "wiring_of"]
