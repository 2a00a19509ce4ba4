"""Trains the recogniser for voices that speak at once. Run it as `python -m tools.training`."""

import audio  # noqa: F401  # first, because it turns off onnxruntime's telemetry
