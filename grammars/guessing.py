"""What is meant by a sentence that fits no phrase, by the model of meanings alone."""

from grammars._meaning.choice import decided, likeliest
from grammars.intents import Intent
from grammars.reading import Reading
from grammars.utterance import Utterance


def guess(heard: Utterance, moment: str, reading: Reading | None, question: bool) -> list[Intent]:
    """`reading` is the best that there is, with its words left over. A `question` is only put to the table."""
    return decided(likeliest(heard, moment, reading), heard, moment, in_doubt=question) if heard.words else []
