"""Sound: devices, echo, endpointing, recognisers and voices. Knows no game."""

import os

# On import, ONNX Runtime stores a device id and starts sending usage events. Only this, set first, prevents both.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
