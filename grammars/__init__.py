"""Language: what players may say, what the host says, and what counts as the same word."""

import os

# On import, ONNX Runtime stores a device id and starts sending usage events. Only this, set first, prevents both.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
