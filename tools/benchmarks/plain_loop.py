"""The baseline for reply times: wait for silence, run faster-whisper at its defaults, render the reply, play it.

It is given the replies, in order, as arguments, and prints a line whenever it is listening.
"""

import sys

import numpy as np
import sounddevice

from audio.samples import RATE
from audio.speaking.voices import Voice, choose_engines
from host.storage.paths import models_dir
from tools.benchmarks.stock_whisper import stock_whisper

FRAMES = RATE // 50
SILENT_BLOCKS = 25  # half a second


def utterance(microphone):
    blocks, silent = [], 0
    while silent < SILENT_BLOCKS:
        block = microphone.read(FRAMES)[0][:, 0]
        loud = np.abs(block).max() > 0.01
        if blocks or loud:
            blocks.append(block)
            silent = 0 if loud else silent + 1
    return np.concatenate(blocks)


def main():
    from faster_whisper import WhisperModel  # after `audio`, which switches off ONNX Runtime's telemetry

    model = WhisperModel(str(stock_whisper()))
    voice = Voice(choose_engines("auto", models_dir()))
    voice.render("Loaded.")
    with sounddevice.OutputStream(RATE, channels=1, latency=0.06) as speaker:
        for number, reply in enumerate(sys.argv[1:]):
            with sounddevice.InputStream(RATE, FRAMES, channels=1) as microphone:
                print("listening", flush=True)
                heard = utterance(microphone)
            list(model.transcribe(heard)[0])
            speaker.write(voice.render(reply + " " * number))  # the spaces keep it out of the cache


main()
