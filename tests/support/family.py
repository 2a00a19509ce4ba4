"""Synthetic players who go by what the host waits for, repeat what it missed, and overrule it when it is wrong."""

import re
from itertools import cycle

from grammars.deck import suggest
from host.commands.demo.table import Players
from tests.support.speakers import MAN, WOMAN, say

VOICES = (MAN, WOMAN, "flite:awb")
STOCK_REPLIES = {
    "next_pile": "next pile",
    "ready": "ready",
    "number": "two",
    "player": "player one",
    "team": "team one",
    "paused": "resume",
    "draft": "deal the rest",
}


def _in_voices(words):
    return [say(word, voice) for word, voice in zip(words, VOICES, strict=False)]


class Family(Players):
    def __init__(self, table):
        super().__init__(table)
        self.voices = cycle(VOICES)
        self.overrulings = 0
        self.said = []

    def say(self, text, wake=None):
        wake = self.latest("listen").get("wake_word_needed", True) if wake is None else wake
        self.said.append((self.table.events[-1]["t"] if self.table.events else 0, text))
        return self.speak(say(f"Computer, {text}." if wake else f"{text}.", next(self.voices)))

    def insist(self, text, until, wake=True):
        """Say it until it has worked."""
        for _ in range(4):
            self.say(text, wake)
            if until():
                return
            if self.awaited == "yes_no":
                self.say("yes")
        assert until(), self.story()

    def settle(self):
        """Until a host that has just started listens, and has said whatever it had to."""
        self.table.wait(self.table.patience, lambda: self.latest("listen"))
        self.hear_out(0, 4.0)

    def start(self, request):
        self.settle()
        self.insist(request, lambda: self.awaited not in ("command", "yes_no"))
        if self.awaited == "number":  # it missed that part
            self.insist(re.search(r"\w+ players.*", request)[0], lambda: self.awaited != "number")

    def story(self):
        """For a failure's message."""
        lines = [(event["t"], str(event)) for event in self.table.events]
        lines += [(t + 1e-6, f"    a player: {text}") for t, text in self.said]
        return "\n".join(line for _, line in sorted(lines, key=lambda line: line[0])[-60:])

    # Connec'Team.

    def play_piles(self, turns):
        """Each turn is the cards to read out (None where the host deals) and the words said (None for a match)."""
        for cards, words in turns:
            if self.awaited == "piles":
                self.insist(f"we have {len(turns)} piles", lambda: self.awaited != "piles")
            self.play_turn(cards, words)

    def play_turn(self, cards, words, voices=None):
        spoken = voices or (words and _in_voices(words))  # ahead of the count, after which there are only seconds
        before, answered = len(self.all("verdict")), False
        for _ in range(14):
            if len(self.all("verdict")) > before and self.awaited not in ("yes_no", "player", "number", "word"):
                break
            if self.awaited == "answer":
                words = words or (suggest(self.latest("pile")["cards"]),) * 2
                self.said.append((self.table.events[-1]["t"], words))
                self.speak(*(spoken or _in_voices(words)))
                answered = True
            elif self.awaited == "yes_no":
                again = "again" in self.latest("say")["text"]
                agreed = not answered or len(set(words)) < len(words)
                self.say("yes" if agreed or again else "no")
            else:
                reply = {**STOCK_REPLIES, "pile": cards, "word": words and words[0]}[self.awaited]
                self.say(reply, wake=self.awaited == "pile" or None)
        assert len(self.all("verdict")) > before, self.story()
        if len(words) > 1:
            self._overrule("match" if len(set(words)) < len(words) else "miss")

    def _overrule(self, truth):
        if self.latest("verdict")["verdict"] != truth:
            self.overrulings += 1
            self.insist(f"that was a {truth}", lambda: self.latest("verdict")["verdict"] == truth)

    # TEAM3.

    def start_round(self):
        self.insist("ready", lambda: self.awaited == "building", wake=None)

    def play_round(self, ending="finished", building=1.0):
        before = len(self.all("round_over"))
        self.start_round()
        self.table.wait(building)
        self.insist(ending, lambda: len(self.all("round_over")) > before or self.awaited == "team")
        if self.awaited == "team":
            self.insist(ending.removesuffix(" finished"), lambda: len(self.all("round_over")) > before, wake=None)
