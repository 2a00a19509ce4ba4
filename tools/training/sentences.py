"""Sentences read aloud, with their text, from each public corpus as its makers lay it out."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import soundfile

SECONDS_A_READER = 270  # more people teach more than more of one person
OLDEST_CHILD = 13


@dataclass(frozen=True)
class Sentence:
    path: Path
    text: str
    speaker: str
    collection: str


def librispeech(folder: Path) -> Iterator[Sentence]:
    seconds: Counter[str] = Counter()
    for chapter in sorted(folder.glob("*/*/*/*.trans.txt")):
        if chapter.parts[-4].startswith("test"):
            continue
        for name, text in _table(chapter).items():
            path, reader = chapter.with_name(f"{name}.flac"), name.split("-")[0]
            if seconds[reader] < SECONDS_A_READER:
                seconds[reader] += round(soundfile.info(path).duration)
                yield Sentence(path, text, f"ls-{reader}", "ls")


def speechocean(folder: Path) -> Iterator[Sentence]:
    """Only the half that its makers give for training."""
    ages, speakers, paths = (_table(folder / "train" / name) for name in ("spk2age", "utt2spk", "wav.scp"))
    for name, text in _table(folder / "train" / "text").items():
        collection = "child" if int(ages[speakers[name]]) <= OLDEST_CHILD else "learner"
        yield Sentence(folder / paths[name], text, f"so-{speakers[name]}", collection)


def common_voice(folder: Path) -> Iterator[Sentence]:
    for name, row in _common_voice_texts(folder).items():
        yield Sentence(folder / "dataset" / "clips" / name, row["sentence"], f"cv-{row['client_id'][:12]}", "cv")


def untranscribed(folder: Path, *, even: bool) -> list[Path]:
    """Common Voice clips with no text. The even-numbered ones are kept for counting false actions."""
    texts = _common_voice_texts(folder)
    clips = sorted((folder / "dataset" / "clips").glob("*.mp3"))
    return [path for path in clips if path.name not in texts and (int(path.stem[-1]) % 2 == 0) == even]


def an4(folder: Path) -> Iterator[Sentence]:
    paths = {path.stem: path for path in folder.glob("wav/*/*/*.wav")}
    for listing in sorted(folder.glob("etc/*.transcription")):
        for text, name in re.findall(r"(.*) \((.*)\)", re.sub("</?s>", "", listing.read_text())):
            yield Sentence(paths[name], text, f"an4-{paths[name].parent.name}", "an4")


READERS: dict[str, Callable[[Path], Iterator[Sentence]]] = {
    "LibriSpeech": librispeech,
    "speechocean762": speechocean,
    "common-voice": common_voice,
    "an4": an4,
}


def _common_voice_texts(folder: Path) -> dict[str, dict[str, str]]:
    rows: dict[str, dict[str, str]] = {}
    for listing in ("validated", "gender_validated", "testing_data"):
        for path in (folder / "dataset").glob(f"{listing}.tsv"):
            lines = path.read_text(encoding="utf-8").splitlines()
            rows |= {row["path"]: row for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)}
    return {name: row for name, row in rows.items() if (folder / "dataset" / "clips" / name).exists()}


def _table(path: Path) -> dict[str, str]:
    return dict(line.split(maxsplit=1) for line in path.read_text().splitlines())
