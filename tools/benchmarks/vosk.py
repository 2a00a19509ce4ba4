"""What the Korean model shows of Vosk: `python -m tools.benchmarks.vosk FOLDER`. The speaker is espeak-ng."""

import sys
import time
from pathlib import Path

import numpy as np

from audio.recognition.recognisers import Expected
from audio.recognition.vosk import Vosk, megabytes_taken
from audio.samples import RATE
from tests.support.speakers import KOREAN, say

PHRASES = ("다섯", "코끼리", "시작", "안녕하세요", "감사합니다")
TALK = (
    "날씨",
    "바나나",
    "고양이",
    "학교",
    "어머니",
    "배가 고파요",
    "내일 만나요",
    "물 주세요",
    "파란색 블록",
    "누구 차례예요",
)


def main(folder):
    vosk, clips = Vosk(folder), [np.pad(say(text, KOREAN), RATE // 3) for text in (*PHRASES, *TALK)]
    began = time.process_time()
    guesses = [vosk.listen(clip, Expected(PHRASES)).guesses for clip in clips]
    share = (time.process_time() - began) / (sum(map(len, clips)) / RATE)
    heard = sum(guess == (phrase,) for guess, phrase in zip(guesses, PHRASES, strict=False))
    print(f"{megabytes_taken(folder):.0f} MB; {share:.2f} s of CPU for a second of sound")
    print(f"phrases heard: {heard} of {len(PHRASES)}")
    print(f"talk taken for a phrase: {sum(map(bool, guesses[len(PHRASES) :]))} of {len(TALK)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
