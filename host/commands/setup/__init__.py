"""`tablehost setup`: the models, the trial of Vosk, and the speakers."""

__all__ = ["installer", "speakers", "vosk_trial"]  # the modules that others may import
