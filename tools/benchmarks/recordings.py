"""How often the host rules on, or understands, the people in a folder of recordings, pooled over three seeds."""

from collections import Counter

from audio.recognition.decoder import Decoder
from audio.recognition.models import decoder_path
from audio.samples import RATE
from host.ears import Ears
from host.ears.vocabulary import sound_of
from host.messages import Heard, Listen, RefereeQuestion
from host.referee.lean import lean
from host.referee.spoken import Referee
from host.storage.paths import models_dir
from host.storage.settings import Settings
from tools.benchmarks.homes import FolderError, Home

SEEDS = (1, 2, 3)
EVENING = 36  # turns
# Decibels above the noise.
ANSWERS, REPLIES, PILES = (18, 30), (6, 24), (15, 30)


def verdicts(home, referee, group, count, *, apart):
    for cards, said, paths in home.turns(group, count):
        room, voices = home.room(), {seat: home.spoken([path]) for seat, path in enumerate(paths)}
        clips = [{seat: voice} for seat, voice in voices.items()] if apart else [voices]
        verdict = referee.rule([home.heard(room, clip, ANSWERS) for clip in clips], RefereeQuestion(cards)).verdict
        yield _outcome(verdict, said[0] == said[1])


def evenings(home, referee, group, count, *, learning):
    """Each is four people in one room, who answer every question and overrule every mistake."""
    for _ in range(max(count // EVENING, 1)):
        room, settled = home.room(), []
        for cards, matched, paths in home.evening(group, EVENING):
            clip = home.heard(room, {seat: home.spoken([path]) for seat, path in paths.items()}, ANSWERS)
            ruling = referee.rule([clip], RefereeQuestion(cards, lean=lean(settled)))
            if learning and ruling.odds is not None:
                settled.append((ruling.odds, matched))
            yield _outcome(ruling.verdict, matched)


def _outcome(verdict, matched):
    truth = "match" if matched else "miss"
    return "asked" if verdict == "unsure" else f"right {truth}" if verdict == truth else "wrong"


def understood(home, ears, moment, paths, signal_to_noise):
    sound = home.heard(home.room(), {0: home.spoken(paths)}, signal_to_noise)
    ears.reset()
    ears.expect(Listen(moment, moment), 0.0)
    findings = ears.feed(sound, len(sound) / RATE) + ears.flush(len(sound) / RATE)
    return tuple(intent for one in findings if isinstance(one, Heard) and one.sure for intent in one.parsed.intents)


def replies(home, ears, moment, count):
    listen = Listen(moment, moment)
    meanings = {word: listen.understand(word, woke=False) for word in home.takes("commands")}
    fitting = [word for word, meant in meanings.items() if meant and meant[0].name in moment]
    for _ in range(count if fitting else 0):
        word = home.pick(fitting)
        intents = understood(home, ears, moment, [home.pick(home.takes("commands")[word].values())], REPLIES)
        yield "right" if intents == meanings[word] else "wrong" if intents else "missed"


def piles(home, ears, count):
    for cards, paths in home.piles(count):
        intents = understood(home, ears, "pile", paths, PILES)
        heard = [[sound_of(card) for card in intent.slots.get("cards", ())] for intent in intents]
        yield "right" if heard == [[*map(sound_of, cards)]] else "wrong" if intents else "missed"


def _shares(name, runs):
    outcomes = Counter(outcome for run in runs for outcome in run)
    shares = ", ".join(f"{count / outcomes.total():.1%} {outcome}" for outcome, count in sorted(outcomes.items()))
    return f"{name}: {shares} of {outcomes.total()}" if outcomes else f"{name}: the folder has too few recordings"


def recordings(options):
    if options.folder is None:
        yield "left out: it needs --folder, with recordings laid out as docs/hearing.md says"
        return
    try:
        homes, count = [Home(options.folder, seed) for seed in SEEDS], options.scenes
        referee = Referee(options.caution, Decoder(decoder_path(models_dir())))
        for group in homes[0].groups:
            for name, apart in (("two at once", False), ("one at a time", True)):
                yield _shares(
                    f"{group}, {name}", (verdicts(one, referee, f"{group}-", count, apart=apart) for one in homes)
                )
            for name, learning in (("evenings, learning nothing", False), ("evenings", True)):
                same = (Home(options.folder, seed) for seed in SEEDS)
                yield _shares(
                    f"{group}, {name}", (evenings(one, referee, f"{group}-", count, learning=learning) for one in same)
                )
    except FolderError as error:
        raise SystemExit(str(error)) from error
    ears = Ears(models_dir(), Settings())
    for moment in ("yes_no", "number"):
        yield _shares(moment, (replies(home, ears, moment, count) for home in homes))
    yield _shares("piles", (piles(home, ears, count) for home in homes))
