"""Rules on words that were spoken: sure where it has good reason, and otherwise not at all."""

from collections.abc import Sequence
from dataclasses import replace

from audio.recognition.decoder import Decoder
from audio.recognition.encoder import Encoder
from audio.samples import Samples
from grammars.words import fault
from host.messages import Foul, RefereeQuestion, Ruling
from host.referee.calibration import Calibration, calibrations, case_of
from host.referee.candidates import PilePrior, vocabulary
from host.referee.evidence import Evidence, weigh
from host.referee.takes import TakeMaker

# Probabilities. A word named wrongly only sounds silly; a foul called wrongly costs a point.
SURE_OF_WORD, SURE_OF_PAIR, SURE_OF_FOUL, FEAR_OF_FOUL, SURE_OF_ALL = 0.7, 0.9, 0.85, 0.3, 0.93

# Log-odds. Other clues seldom overrule so much in the calibration's trials, so the fit says little about such a miss.
PLAINLY_ONE_WORD = 6.0


class Referee:
    def __init__(self, caution: str = "normal", decoder: Decoder | None = None) -> None:
        """With `decoder`, it rules more often on voices that it hears apart."""
        self.caution = caution
        self._take_maker = TakeMaker(Encoder(), decoder)
        vocabulary()  # built now, not during the first answer

    def rule(
        self,
        clips: Sequence[Samples],
        question: RefereeQuestion,
        *,
        seats: Sequence[Samples] = (),
        count_ends: float = 0.0,
        by_seat: bool = False,
    ) -> Ruling:
        """One clip ([frames, channels]) is everybody at once; several are one player each.

        `seats` holds a clip of each answering seat speaking alone. The count's "three" ends `count_ends` seconds in.
        `by_seat` says that the channels are the answering seats' own microphones.
        """
        players = question.players if len(clips) == 1 else len(clips)
        takes = self._take_maker.takes(clips, players, seats, count_ends, by_seat=by_seat)
        if isinstance(takes, str):
            return Ruling("unsure", doubt=takes)
        evidence = weigh(takes, PilePrior.of(question.cards), players)
        if players == 1:
            return Ruling("unsure", _named(evidence, 1), doubt="lone")
        case = case_of(takes.route, players, written=bool(takes.written))
        calibration, odds = calibrations()[case], None
        if case == "mixed":  # a lean has been shown to help only two voices on one microphone
            calibration, odds = calibration.leaning(question.lean), calibration.odds(evidence.clues)
        return replace(decide(evidence, calibration, self.caution, question, players), ended=takes.ended, odds=odds)


def decide(
    evidence: Evidence, calibration: Calibration, caution: str, question: RefereeQuestion, players: int
) -> Ruling:
    if evidence.too_few_voices > calibration.too_few_voices:
        return Ruling("unsure", doubt="lone")
    match, sure = calibration.chance_of_match(evidence.clues), calibration.sure[caution]
    # To deny a child a true match is the worst mistake that it can make.
    if 1 - match >= (max(sure, calibration.sure["careful"]) if question.with_children else sure):
        if evidence.odds_by_words > PLAINLY_ONE_WORD:
            return Ruling("unsure", doubt="words")
        words, chance = evidence.differing
        if len(words) == 2 and all(words) and question.agree(*words):  # two words that this table calls one
            return Ruling("match", words, True) if chance >= SURE_OF_PAIR else Ruling("unsure", doubt="words")
        return Ruling("miss", words if chance >= SURE_OF_PAIR and all(words) else (), unanimous=False)
    foul, foul_chance = _likeliest_foul(evidence, question)
    if match < sure or FEAR_OF_FOUL <= foul_chance < SURE_OF_FOUL:
        return Ruling("unsure", doubt="words", foul=foul if foul_chance >= FEAR_OF_FOUL else None)
    unanimous = evidence.unanimous > 0.5 if max(evidence.unanimous, 1 - evidence.unanimous) >= SURE_OF_ALL else None
    # Of three voices, a third that differs is never made out well enough to be named.
    words = _named(evidence, players) if unanimous else ()
    if foul and foul_chance >= SURE_OF_FOUL:
        return Ruling("foul", (foul.word,) * players if unanimous else (), unanimous, foul=foul)
    return Ruling("match", words, unanimous)


def _named(evidence: Evidence, players: int) -> tuple[str, ...]:
    word, chance = evidence.agreed[0]
    return (word,) * players if word and chance >= SURE_OF_WORD else ()


def _likeliest_foul(evidence: Evidence, question: RefereeQuestion) -> tuple[Foul | None, float]:
    faults = [
        (found, chance)
        for word, chance in evidence.agreed
        if (found := fault(word, question.cards, names_allowed=question.names_allowed, heard=True))
    ]
    if not faults:
        return None, 0.0
    likeliest = faults[0][0]
    return Foul(likeliest.reason, likeliest.word, likeliest.card), sum(chance for _, chance in faults)
