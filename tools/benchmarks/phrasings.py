"""Whether everyday wordings do what their plain equivalents do. Run: python -m tools.benchmarks.phrasings [--spoken N]

A case is a scene, a sentence, and a plain equivalent or "-" where nothing may change. The host is compared with itself.
"""

import argparse
import tempfile
import time
import tracemalloc
from collections import Counter
from pathlib import Path

import numpy as np

from audio.samples import RATE
from grammars.understand import understand
from host.ears import Ears
from host.messages import Heard
from host.storage import paths
from host.storage.settings import Settings
from tests.support.speakers import say, silence
from tests.support.typed_table import CONNECTEAM, TEAM3, Table
from tools.benchmarks.hearing import BLOCK, in_a_room

CASES = Path(__file__).with_name("phrasings.tsv")
VOICES = ("flite:slt", "flite:rms", "flite:awb", "espeak-ng:en-us")
NOISE = 0.003  # 30 dB under the voice
SCENES = {
    "idle": ":wait 1",
    "players": "play connect team",
    "laying": "play connect team with four players",
    "pile": CONNECTEAM,
    "ready": f"{CONNECTEAM}; animal, night and bird",
    "match": f"{CONNECTEAM}; pet and fur; cat / cat",
    "miss": f"{CONNECTEAM}; pet and fur; cat / dog",
    "dealt": "play connect team without cards with four players; next pile; sofa / couch",
    "before": TEAM3,
    "building": f"{TEAM3}; ready; :wait 40",
    "after": f"{TEAM3}; ready; :wait 40; finished",
    "over": f"{CONNECTEAM}; pet and fur; cat / cat; no more piles",
    "ending": f"{CONNECTEAM}; pet and fur; cat / cat; end the game",
    "theme": "play a challenge about Asia with three players; five piles; city and sushi; Tokyo / Tokyo",
}


def standing(table):
    """All that a sentence can change, with a question that only checks a guess left out."""
    state = table.session.state
    question = None if checks_a_guess(table) or not state.ask else state.ask.kind
    return state.sitting, state.settings, state.plan, state.flow.on_break, state.asleep, question, state.flow.own


def checks_a_guess(table):
    return bool(table.session.state.ask) and table.session.state.ask.prompt.startswith("Did you mean")


def judged(scene, plain, speak):
    """`speak` puts the sentence to a table, and gives the host's reply."""
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        table, twin = Table(Path(first)), Table(Path(second))
        table(SCENES[scene])
        twin(SCENES[scene])
        before, reply = standing(table), speak(table)
        changed, asked = standing(table) != before, checks_a_guess(table)
        if "Say that again?" in reply.said:  # the game's flow then counts a mishearing, which harms nothing
            changed = standing(table)[:-1] != before[:-1]
        if plain == "-":
            return "harmful" if changed else "right"
        wanted = twin(plain)
        reply = table("yes") if asked else reply
        if standing(table) == standing(twin) and (standing(twin) != before or wanted.said in reply.said):
            return "asked first" if asked else "right"
        return "harmful" if changed else "missed"


def aloud(ears, text, number):
    """Speaks in a room, and hands on what the ears make of it."""

    def speak(table):
        chance = np.random.default_rng(number)
        voice = in_a_room(say(text.replace("Connec'Team", "Connect Team"), VOICES[number % len(VOICES)]), chance)
        sound = np.concatenate([silence(1), voice, silence(2)])
        sound += chance.normal(0, NOISE, len(sound)).astype(np.float32)
        ears.reset()
        ears.expect(table.listen, 0.0)
        for end in range(BLOCK, len(sound), BLOCK):
            for finding in ears.feed(sound[end - BLOCK : end, None], end / RATE):
                if isinstance(finding, Heard):
                    table.driver.feed(Heard(finding.text, table.driver.now, finding.woke, finding.sure, finding.parsed))
        return table(":wait 0")

    return speak


def report(title, cases, outcomes, listed):
    counts = Counter(outcomes)
    for (scene, sentence, plain), outcome in zip(cases, outcomes, strict=True):
        if listed and outcome != "right":
            print(f"  {outcome}: {scene}: {sentence} ({plain})")
    shares = ", ".join(f"{outcome} {counts[outcome]}" for outcome in ("right", "asked first", "missed", "harmful"))
    print(f"{title}, of {len(cases)}: {shares}", flush=True)


def cost(sentences):
    """What the model adds to the templates: memory once it is loaded, and processor time for a sentence."""
    for sentence in sentences:
        understand(sentence, "pile", woke=True, guess=False)
    tracemalloc.start()
    understand("would you kindly remind us of how things stand", "pile", woke=True)
    print(f"Memory: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB at most")
    tracemalloc.stop()
    added = []
    for sentence in sentences:
        times = [time.process_time()]
        for guess in (False, True):
            understand(sentence, "pile", woke=True, guess=guess)
            times.append(time.process_time())
        added.append(1000 * np.diff(times, 2)[0])
    print(
        "Time: median {:.0f} ms, 95% within {:.0f} ms, longest {:.0f} ms".format(*np.percentile(added, [50, 95, 100]))
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=Path, default=CASES)
    parser.add_argument("--spoken", type=int, default=0, metavar="N", help="also speak N of them, evenly spread")
    parser.add_argument("--cost", action="store_true", help="measure the model's time and memory instead")
    parser.add_argument("--list", action="store_true", help="list every case that is not right")
    options = parser.parse_args()
    cases = [row.split("\t") for row in options.cases.read_text().splitlines() if not row.startswith("#")]
    if options.cost:
        cost([sentence for _, sentence, _ in cases])
        return
    typed = [judged(scene, plain, lambda table, text=text: table(text)) for scene, text, plain in cases]
    report("Typed", cases, typed, options.list)
    if options.spoken:
        ears = Ears(paths.models_dir(), Settings())
        some = [cases[at * len(cases) // options.spoken] for at in range(options.spoken)]
        spoken = [judged(one[0], one[2], aloud(ears, f"Computer, {one[1]}", at)) for at, one in enumerate(some)]
        report("Spoken", some, spoken, options.list)
        talk = [case for case in cases if case[2] == "-"][: options.spoken]
        unaddressed = [judged(scene, "-", aloud(ears, text, at)) for at, (scene, text, _) in enumerate(talk)]
        report("Table talk with no wake word", talk, unaddressed, options.list)


if __name__ == "__main__":
    main()
