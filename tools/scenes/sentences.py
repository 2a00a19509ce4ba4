"""Sentences read aloud, from each public corpus as its makers lay it out, and when each of their words is said."""

import csv
import lzma
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

OLDEST_CHILD = 13
WORD_TIMES = Path(__file__).with_name("word-times")
CLIPS_OF_ONE_SITTING = 1000  # Common Voice numbers its clips as they come, so near numbers share a speaker


@dataclass(frozen=True)
class Sentence:
    path: Path
    text: str  # empty where the corpus has none
    speaker: str
    collection: str


@dataclass(frozen=True, slots=True)
class Span:
    word: str
    start: float
    end: float
    fits: bool  # or else the word was misread or misplaced


def librispeech(voices: Path, corpora: Path) -> Iterator[Sentence]:
    for chapter in sorted(corpora.glob("LibriSpeech/*/*/*/*.trans.txt")):
        if not chapter.parts[-4].startswith("test"):
            for name, text in _table(chapter).items():
                yield Sentence(chapter.with_name(f"{name}.flac"), text, f"ls-{name.split('-')[0]}", "ls")


def talk(voices: Path, corpora: Path) -> Iterator[Sentence]:
    """A few seconds each of many more LibriSpeech readers."""
    for path in sorted(voices.glob("talk/*__*.opus")):
        yield Sentence(path, "", f"ls-{path.stem.split('-')[1]}", "ls")


def speechocean(voices: Path, corpora: Path) -> Iterator[Sentence]:
    """Only the half that its makers give for training."""
    folder = corpora / "speechocean762"
    ages, speakers, paths = (_table(folder / "train" / name) for name in ("spk2age", "utt2spk", "wav.scp"))
    for name, text in _table(folder / "train" / "text").items():
        collection = "child" if int(ages[speakers[name]]) <= OLDEST_CHILD else "learner"
        yield Sentence(folder / paths[name], text, f"so-{speakers[name]}", collection)


def common_voice(voices: Path, corpora: Path) -> Iterator[Sentence]:
    for path, row in _common_voice_clips(corpora):
        if row:
            yield Sentence(path, row["sentence"], f"cv-{row['client_id'][:12]}", "cv")


def untranscribed(voices: Path, corpora: Path) -> Iterator[Sentence]:
    """Common Voice clips with no text, but for the even-numbered ones, which are kept for counting false actions."""
    for path, row in _common_voice_clips(corpora):
        if not row and (number := int(path.stem.rpartition("_")[2])) % 2:
            yield Sentence(path, "", f"cv-{number // CLIPS_OF_ONE_SITTING}", "cv")


def an4(voices: Path, corpora: Path) -> Iterator[Sentence]:
    paths = {path.stem: path for path in corpora.glob("an4/wav/*/*/*.wav")}
    for listing in sorted(corpora.glob("an4/etc/*.transcription")):
        for text, name in re.findall(r"(.*) \((.*)\)", re.sub("</?s>", "", listing.read_text())):
            yield Sentence(paths[name], text, f"an4-{paths[name].parent.name}", "an4")


READERS: dict[str, Callable[[Path, Path], Iterator[Sentence]]] = {
    read.__name__: read for read in (librispeech, talk, speechocean, common_voice, untranscribed, an4)
}


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+(?:'\w+)*", text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))


def write_word_times(path: Path, times: Mapping[str, Sequence[Span]]) -> None:
    """A line for each recording. A word has the pause before it and its length, in hundredths of a second."""
    lines = []
    for name, spans in sorted(times.items()):
        ends = [0, *(round(span.end * 100) for span in spans)]
        fields = [
            f"{span.word} {round(span.start * 100) - before} {end - round(span.start * 100)} {span.fits:d}"
            for span, before, end in zip(spans, ends, ends[1:], strict=False)
        ]
        lines.append("\t".join([name, *fields]) + "\n")
    path.write_bytes(lzma.compress("".join(lines).encode()))


def read_word_times(path: Path) -> dict[str, list[Span]]:
    times: dict[str, list[Span]] = {}
    for line in lzma.decompress(path.read_bytes()).decode().splitlines():
        name, *fields = line.split("\t")
        times[name], end = [], 0
        for word, pause, length, fits in map(str.split, fields):
            start, end = end + int(pause), end + int(pause) + int(length)
            times[name].append(Span(word, start / 100, end / 100, fits == "1"))
    return times


def _common_voice_clips(corpora: Path) -> list[tuple[Path, dict[str, str] | None]]:
    rows: dict[str, dict[str, str]] = {}
    for listing in ("validated", "gender_validated", "testing_data"):
        for path in corpora.glob(f"common-voice/*/{listing}.tsv"):
            lines = path.read_text(encoding="utf-8").splitlines()
            rows |= {row["path"]: row for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)}
    clips = {path.name: path for path in sorted(corpora.glob("common-voice/*/clips/*.mp3"))}
    return [(path, rows.get(name)) for name, path in clips.items()]


def _table(path: Path) -> dict[str, str]:
    return dict(line.split(maxsplit=1) for line in path.read_text().splitlines())
