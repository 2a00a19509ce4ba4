"""Sound: devices, echo, endpointing, recognisers and voices. Knows no game."""
