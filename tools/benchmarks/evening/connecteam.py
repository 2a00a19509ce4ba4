"""How the guests play Connec'Team."""

from dataclasses import replace

import numpy as np

from audio.samples import RATE
from engine.connecteam.game import Game, Pile
from engine.connecteam.tally import tally
from grammars.deck import obvious_answers, suggest
from grammars.deck.answers import fits_all, plain_answer
from grammars.words import same_word
from grammars.words.numbers import in_words
from host.ears.vocabulary import sound_of
from tools.benchmarks.evening.guests import MOST_TRIES, GaveUpError, Guests
from tools.benchmarks.homes import Home

PILES = 12
MATCHING = 0.6  # the share of turns on which they think alike
REACTING = 0.5  # the share on which someone says "yes" or "no" at once
BEATS = (0.55, 0.85)  # seconds
Cards = tuple[str, ...]


class ConnecTeam:
    def __init__(self, guests: Guests, home: Home, *, count_themselves: bool) -> None:
        self._guests, self._home, self._count_themselves = guests, home, count_themselves
        self._truth: list[tuple[int, bool]] = []  # each pile's size, and whether it was matched

    @property
    def _game(self) -> Game:
        return self._guests.game(Game)

    def play(self) -> bool:
        """Whether the final score is right."""
        guests = self._guests
        if self._game.dealing == "draft":
            self._draft()
        if self._game.piles is None:
            guests.insist("we have twelve piles", lambda: self._game.piles == PILES)
        while len(self._truth) < (self._game.piles or 0):
            with guests.turn():
                self._turn()
        return self._game.over and tally(self._game).score == self._true_score()

    def _true_score(self) -> int:
        turns = zip(self._game.turns, self._truth, strict=False)
        true = (replace(turn, pile=Pile(size=size), verdict="match" if hit else "miss") for turn, (size, hit) in turns)
        return tally(replace(self._game, turns=tuple(true))).score

    def _draft(self) -> None:
        while self._game.piles is None:
            hand, lone = self._game.hand(self._game.drafter), [one[0] for one in self._game.drafted if len(one) == 1]
            fitting = ((other, card) for card in hand for other in lone if plain_answer((other, card)))
            self._guests.seat = self._game.drafter
            self._lay(next(fitting, hand[:1]))

    def _lay(self, pile: Cards) -> None:
        guests, laid = self._guests, len(self._game.placed)
        move = f"{pile[1]} on {pile[0]}" if len(pile) > 1 else f"{pile[0]}, new pile"
        for _ in range(MOST_TRIES):
            guests.insist(move, lambda: len(self._game.placed) > laid)
            if pile in self._game.drafted:
                return
            guests.correct("undo", lambda: len(self._game.placed) == laid)
        raise GaveUpError(move)

    def _turn(self) -> None:
        guests, played = self._guests, len(self._truth)
        guests.seat = played
        matching = bool(guests.rng.random() < MATCHING)
        cards, words = self._dealt(matching) if self._game.dealt else self._from_the_box(matching)
        for attempt in range(MOST_TRIES):
            guests.counted["repeats"] += bool(attempt)
            self._count_and_say(words, matching, themselves=self._count_themselves and not attempt)
            guests.answer(self._replies(cards, words, matching))
            if len(self._game.turns) > played:
                break
        else:
            raise GaveUpError("a turn")
        guests.correct("undo", lambda: len(self._game.turns) == played + 1)
        truth = "match" if matching else "miss"
        guests.correct(f"that was a {truth}", lambda: (self._game.turns[-1].verdict == "match") == matching)
        guests.answer(self._replies(cards, words, matching))
        self._truth.append((len(cards), matching))

    def _from_the_box(self, matching: bool) -> tuple[Cards, list[str]]:
        guests = self._guests
        listed = [
            (cards, [w for w in words if w in guests.voices.answers]) for cards, words in self._home.listed_piles()
        ]
        cards, fitting = self._home.pick([pile for pile in listed if len(pile[1]) > 1])
        first, other = map(str, guests.rng.permutation(fitting)[:2])
        reading = f"{', '.join(cards[:-1])} and {cards[-1]}"
        guests.insist(reading, lambda: guests.awaited != "pile" and not guests.question, wake=True)
        heard = self._game.pile.cards if self._game.pile else ()
        if heard and list(map(sound_of, heard)) != list(map(sound_of, cards)):
            guests.counted["corrections"] += 1
            guests.say(reading, wake=True)
        return cards, [first, first if matching else other]

    def _dealt(self, matching: bool) -> tuple[Cards, list[str]]:
        """Of the words that suit the pile, they take those that there are recordings of."""
        game, recorded = self._game, self._guests.voices.answers
        cards, with_host = tuple(self._guests.latest("pile")["cards"]), game.host in game.pair
        suiting = [word for word in recorded if fits_all(word, cards)] or [suggest(cards) or "thing"]
        first = (game.pile.partner_word if game.pile else game.host_word) if with_host else self._home.pick(suiting)
        others = [word for card in cards for word in obvious_answers(card) if not same_word(word, first)]
        second = first if matching else self._home.pick([word for word in others if word in recorded] or others)
        return cards, [second] if with_host else [first, second]

    def _count_and_say(self, words: list[str], matching: bool, *, themselves: bool) -> None:
        guests = self._guests
        voices = guests.voices.together(dict(enumerate(words, guests.seat)))
        if len(words) > 1 and guests.rng.random() < REACTING:
            start = max(map(len, voices.values())) + round(guests.rng.uniform(0.1, 0.5) * RATE)
            cry = guests.voices.sentence(guests.seat + 2, "yes" if matching else "no")
            voices[guests.seat + 2] = np.pad(cry, (start, 0))
        if themselves:
            count = guests.voices.count(guests.seat, guests.rng.uniform(*BEATS))
            voices = {seat: np.pad(voice, (len(count), 0)) for seat, voice in voices.items()} | {guests.seat + 3: count}
        elif guests.awaited != "answer":
            guests.insist("ready", lambda: guests.awaited == "answer")
        guests.note("One, two, three. " * themselves + " / ".join(words))
        guests.sounds(voices)

    def _replies(self, cards: Cards, words: list[str], matching: bool) -> dict[str, str]:
        agreement = ("verdict.same_word", "verdict.both_had_it", "verdict.point_or_not", "own.same_as_mine")
        return dict.fromkeys(agreement, "yes" if matching else "no") | {
            "verdict.count_again": "yes",
            "verdict.which_word": words[0],
            "verdict.what_size": in_words(len(cards)),
        }
