"""Each benchmark yields lines of figures. The host runs as a user runs it, with the default settings and voice."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from audio.files import SoundWriter, read_sound
from audio.samples import RATE, Samples, levelled
from audio.speaking.sounds import BEAT
from tests.play.conftest import write_settings
from tests.support import processes
from tests.support.command import COMMAND
from tests.support.family import Family
from tests.support.speakers import MAN, WOMAN, hiss, say, silence
from tests.support.tables import LiveTable
from tests.support.virtual_card import VirtualCard

Exchange = tuple[float | None, str, Samples, list[str]]  # the delay, the kind of utterance, its sound and the reply

BUILDING_TALK = "Take the long red piece and turn it over, no, the other way, then put the blue one on top of it"
TURNS = [
    ("kitchen and job", ("chef", "chef")),
    ("animal, night and bird", ("owl", "badger")),
    ("fruit and yellow", ("banana", "banana")),
    ("music, loud and round", ("drum", "trumpet")),
    ("sky and weather", ("cloud", "cloud")),
    ("winter, sport and mountain", ("snowboard", "sledge")),
    ("space and fast", ("rocket", "rocket")),
    ("ocean, big and animal", ("whale", "dolphin")),
] * 2


def pinned(options, command):
    return ["taskset", "--cpu-list", str(options.core), *command]


@contextmanager
def hosted(options, command=COMMAND, **settings):
    """A family at a live host that has finished its greeting."""
    settings = {"waiting_sound": False} | settings  # it would be timed as the reply
    with tempfile.TemporaryDirectory() as state, closing(VirtualCard()) as card:
        card.plug_in()
        os.environ.update(card.environment)
        command = pinned(options, command)
        with closing(LiveTable(card, write_settings(Path(state), **settings), command=command)) as table:
            family = Family(table)
            table.wait_for_log("Listening on")
            family.settle()
            yield family


def talk(seconds, folder=None):
    """The recordings in a folder, or else synthetic voices."""
    files = sorted(folder.iterdir())[:12] if folder else []
    voices = [read_sound(path)[:, 0] for path in files] or [say(BUILDING_TALK, voice) for voice in (MAN, WOMAN)]
    return np.resize(np.concatenate([levelled(voice, 0.1) for voice in voices]), round(seconds * RATE))


def on_clock(recording, **options):
    return [(recording.start + start, recording.start + end) for start, end in recording.sounds(**options)]


def delays(room, speaker):
    """From the end of each utterance to the first sound after it, or None if the next utterance came first."""
    said, replies = on_clock(room, gap=0.8), [start for start, _ in on_clock(speaker)]
    limits = [*(start for start, _ in said[1:]), np.inf]
    return [
        next((reply - end for reply in replies if end < reply < limit), None)
        for (_, end), limit in zip(said, limits, strict=True)
    ]


def timed(seconds):
    return [one for one in seconds if one is not None]


def spread(seconds):
    """A reply whose start the recording does not show is counted aloud, so that no figure hides it."""
    known = timed(seconds)
    median, slow = np.percentile(known or [np.nan], [50, 95])
    untimed = f", {len(seconds) - len(known)} not timed" if len(known) < len(seconds) else ""
    return f"median {median:.2f} s, 95th percentile {slow:.2f} s{untimed}"


def memory(pid):
    resident, peaks, own = (processes.megabytes(pid, field) for field in ("VmRSS", "VmHWM", "Pss"))
    return (
        f"memory, all processes: {own:.0f} MB ({resident:.0f} MB counting shared pages in each); "
        f"{own + peaks - resident:.0f} MB if all had peaked at once"
    )


def kind_of(said: str | tuple[str, ...]) -> str:
    if isinstance(said, tuple):
        return "an answer"
    return "a pile" if said in dict(TURNS) else "a long command" if len(said.split()) > 6 else "a short reply"


def by_kind(exchanges: list[Exchange]) -> dict[str, list[float | None]]:
    answered = [(delay, kind) for delay, kind, _, reply in exchanges if reply]
    return {kind: [delay for delay, its in answered if its == kind] for _, kind in answered}


def beside_another(options: Namespace, ours: dict[str, list[float | None]]) -> Iterator[str]:
    """The same evening with another version of the host."""
    with hosted(options, [options.beside]) as family:
        theirs = by_kind(an_evening(family, options.turns))
        yield f"the other host's {memory(family.table.process.pid)}"
    for kind in filter(ours.get, theirs):
        share = np.mean(timed(ours[kind])) / np.mean(timed(theirs[kind]))
        yield f"  {kind}: {spread(theirs[kind])}; tablehost takes {share:.2f} of its mean time"


def an_evening(family, turns):
    """Piles read aloud, the counts and answers, and some long commands. Gives each utterance's delay and reply."""
    table, speak, exchanges = family.table, family.speak, []

    def noting(*voices):
        since, kind = len(table.events), kind_of(family.said[-1][1])
        speak(*voices)
        said = family.all("say", since)
        exchanges.append((kind, table.last_sound, [event["text"] for event in said]))
        family.waits.append(table.came_at[table.events.index(said[0])] - table.sounded_at if said else None)

    family.speak, family.waits = noting, []
    room, speaker = table.card.record("room"), table.card.record()
    family.start("play Connect Team with four players")
    family.say("the objectives are first, last and three cards", wake=True)
    family.play_piles(TURNS[:turns])
    family.say("what is the best score that we have ever had", wake=True)
    return [(delay, *one) for delay, one in zip(delays(room, speaker), exchanges, strict=True)]


def replies(options):
    with hosted(options) as family:
        exchanges = an_evening(family, options.turns)
        size = memory(family.table.process.pid)
    answered = [one for one in exchanges if one[-1]]
    ours = [delay for delay, *_ in answered]
    yield f"tablehost: {spread(ours)} ({len(ours)} replies; {len(exchanges) - len(ours)} utterances got none)"
    delays = by_kind(exchanges)
    for kind, seconds in delays.items():
        yield f"  {kind}: {spread(seconds)}"
    yield size
    if options.beside:
        yield from beside_another(options, delays)
    plain = plain_delays(options, [(sound, texts[0]) for *_, sound, texts in answered])
    mean, slowest = (of(timed(ours)) / of(timed(plain)) for of in (np.mean, partial(np.percentile, q=95)))
    yield f"plain loop: {spread(plain)}"
    yield f"tablehost takes {mean:.2f} of its mean time, and {slowest:.2f} of its 95th percentile"


@contextmanager
def held_to_an_eighth(options, pid):
    """Busy loops take seven eighths of the core from each of the host's processes, but for the sound streams'.

    On a Pi they would have a core to themselves.
    """
    for one in processes.descendants(pid):
        if b"synthesisers" not in Path(f"/proc/{one}/cmdline").read_bytes():
            for thread in Path(f"/proc/{one}/task").iterdir():
                os.sched_setaffinity(int(thread.name), os.sched_getaffinity(0))
    # Linux shares a core out among sessions first, so each loop gets its own.
    loop = pinned(options, ["sh", "-c", "while :; do :; done"])
    loops = [subprocess.Popen(loop, start_new_session=True) for _ in range(7)]
    try:
        yield
    finally:
        for one in loops:
            one.kill()
            one.wait()


def slow(options):
    """A stand-in for one core of a Raspberry Pi 4."""
    with hosted(options, waiting_sound=True) as family, held_to_an_eighth(options, family.table.process.pid):
        speaker = family.table.card.record()
        exchanges, events = an_evening(family, options.turns // 2), family.table.events
        dropped = sum("dropped" in line for line in family.table.log)
        sounds = speaker.sounds(gap=0.05)
    replied = timed(family.waits)
    yield f"an estimate of reply times: {spread(replied)} ({len(exchanges) - len(replied)} utterances got none)"
    yield f"to the first sound, which is a soft one where the reply is slow: {spread([one[0] for one in exchanges])}"
    counts = sum(event.get("for") == "answer" for event in events)
    starts = np.array([start for start, _ in sounds])
    beats = np.sort([max(np.abs(starts - start - BEAT * beat).min() for beat in (1, 2)) for start in starts])[:counts]
    lost = sum("heard nothing" in event.get("text", "") for event in events)
    yield f"{counts} counts, at worst {1000 * beats.max():.0f} ms off the beat"
    yield f"{lost} answers lost; input overflows: {dropped}"


def plain_delays(options, exchanges):
    with closing(VirtualCard()) as card:
        card.plug_in()
        room, speaker = card.record("room"), card.record()
        command = [sys.executable, "-m", "tools.benchmarks.plain_loop", *(reply for _, reply in exchanges)]
        with subprocess.Popen(
            pinned(options, command), env=os.environ | card.environment, stdout=subprocess.PIPE
        ) as loop:
            for sound, _ in exchanges:
                assert loop.stdout.readline(), 'the plain loop failed; is it installed? pip install ".[benchmark]"'
                time.sleep(0.5)
                card.play(sound)
        return delays(room, speaker)


def listening(options):
    with hosted(options) as family:
        family.start("play Team Three with three players and one star")
        family.start_round()
        pid = family.table.process.pid
        for name, sound in (("a quiet room", hiss(38)), ("constant talk", talk(68, options.talk))):
            room = threading.Thread(target=family.table.sound, args=(sound,))
            room.start()
            time.sleep(8)  # for rendering ahead to end, and the host to learn the room's level
            used, began = processes.cpu_seconds(pid), time.monotonic()
            room.join()
            yield f"{name}: {(processes.cpu_seconds(pid) - used) / (time.monotonic() - began):.1%} of a core"
        yield memory(pid)


def punctuality(options):
    length = 65
    # The wake word, followed by no command, keeps the recognisers at work.
    busy = np.concatenate([say(f"Computer, {BUILDING_TALK[:40]}"), silence(0.5)])
    with hosted(options, round_seconds=length) as family:
        family.start("play mind merge")
        speaker = family.table.card.record()
        family.start_round()
        counting = family.latest("listen")["t"] - family.latest("say")["t"]
        counted = len(speaker.samples) / RATE
        family.table.sound(np.resize(busy, (length + 2) * RATE))
        dropped = sum("dropped" in line for line in family.table.log)
    onsets = np.array([start for start, _ in speaker.sounds(gap=0.1)])
    first = onsets[np.abs(onsets - (counted - counting)).argmin()]

    def worst(moments):
        return 1000 * max(np.abs(onsets - moment).min() for moment in moments)

    marks = [first + counting + length - left for left in (60, 30, *range(10, -1, -1))]
    yield f"two time calls, ten ticks and the chime: at worst {worst(marks):.0f} ms from their moment"
    yield f"the count: at worst {worst(first + BEAT * np.arange(4)):.0f} ms off the beat; input overflows: {dropped}"


def recovery(options):
    with hosted(options) as family:
        table, card = family.table, family.table.card
        faults = (("unplugged", card.unplug, card.plug_in), ("frozen", card.freeze, card.thaw))
        for times, (name, fail, mend) in enumerate(faults, 2):
            fail()
            table.wait(6)
            mend()
            began = time.monotonic()
            table.wait_for_log("Listening on", times)
            yield f"{name}: listening again {time.monotonic() - began:.1f} s after its return"
        table.sound(say("Computer, play Connect Team with four players."))
        table.wait(0.6)
        began = time.monotonic()
        table.process.terminate()
        table.process.wait()
        yield f"SIGTERM while it recognises a command: ended in {time.monotonic() - began:.1f} s"


def evening():
    """Ten minutes of a table: a dealt turn, a round with a minute of talk, and a quiet room."""
    script = [
        ("Computer, play Connect Team without cards with four players.", 30),
        ("Ready.", 2.6),
        ("Zebra.", 5),
        ("Computer, yes.", 9),
        ("Computer, no more piles.", 20),
        ("Computer, play mind merge.", 45),
        ("Computer, ready.", 4),
    ]
    sound = np.concatenate([part for text, pause in script for part in (say(text), silence(pause))])
    sound = np.concatenate([sound, talk(60), silence(1), say("Computer, finished.")])
    return np.pad(sound, (15 * RATE, 585 * RATE - len(sound))) + hiss(600, 0.0002)


def hours(options):
    with tempfile.TemporaryDirectory() as folder:
        path, sound, times = Path(folder, "evening.flac"), evening(), max(round(options.hours * 6), 2)
        with closing(SoundWriter(path)) as file:
            for _ in range(times):
                file.write(sound)
        command = pinned(options, [*COMMAND, "play", "--audio", path, "--json", "--seed", "1", "--state", folder])
        sizes, games = [[] for _ in range(times)], 0
        with subprocess.Popen(command, stdout=subprocess.PIPE) as host:
            for event in map(json.loads, host.stdout):
                games += event["event"] == "game_over"
                if event["event"] == "say":
                    sizes[int(event["t"] // 600)].append(processes.megabytes(host.pid))
    shown = np.unique(np.linspace(0, times - 1, 6).round().astype(int))
    yield f"{times / 6:.1f} hours replayed, {games} games; resident memory at most {max(map(max, sizes)):.0f} MB"
    yield ", ".join(f"minute {10 * (one + 1)}: {np.median(sizes[one]):.0f} MB" for one in shown)
