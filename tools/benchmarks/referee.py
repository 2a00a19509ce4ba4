"""What a verdict costs, beside faster-whisper with Whisper base at its defaults, on the same clips and core."""

import os
import time

import numpy as np

from host.messages import RefereeQuestion
from host.referee.spoken import Referee
from tests.support.answers import at_once
from tools.benchmarks.stock_whisper import stock_whisper

TURNS = (
    (("lemon", "lemon"), ("sour", "yellow")),
    (("rocket", "planet"), ("space", "fast")),
    (("drum", "drum"), ("music", "loud")),
    (("pillow", "blanket"), ("soft", "bedroom")),
    (("whale", "shark"), ("ocean", "big")),
    (("candle", "candle"), ("birthday", "hot")),
)


def cpu_seconds(job, turns):
    job(*turns[0])  # loading is not timed
    began = time.process_time()
    for turn in turns[1:]:
        job(*turn)
    return (time.process_time() - began) / (len(turns) - 1)


def verdict(options):
    from faster_whisper import WhisperModel  # after `audio`, which switches off ONNX Runtime's telemetry

    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {options.core})
    # One thread, since the default four would only wait for each other on one core.
    peer, referee = WhisperModel(str(stock_whisper()), cpu_threads=1), Referee()
    for microphones in (1, 2, 4):
        turns = [(at_once(*words, microphones=microphones), RefereeQuestion(cards)) for words, cards in TURNS]
        ours = cpu_seconds(lambda clip, question: referee.rule([clip], question), turns)
        theirs = cpu_seconds(lambda clip, _: list(peer.transcribe(np.ascontiguousarray(clip[:, 0]))[0]), turns)
        yield (
            f"{microphones}-microphone verdict: {ours * 1000:.0f} ms of CPU; "
            f"faster-whisper: {theirs * 1000:.0f} ms; ratio 1/{theirs / ours:.1f}"
        )
    os.sched_setaffinity(0, allowed)
