"""The answers to questions about the rules."""

from functools import cache

from grammars.language import ENGLISH, Language


def answer(topics: tuple[str, ...], game: str | None, language: Language = ENGLISH) -> str | None:
    """The best topic's answer, preferring the game in hand. It may hold {fields} for the host to fill."""
    topic = best_topic(topics, game)
    return None if topic is None else str(rule_topics(language)[topic]["answer"])


def best_topic(topics: tuple[str, ...], game: str | None) -> str | None:
    in_hand = (topic for topic in topics if game is None or topic.split(".")[0] in (game, "any"))
    return next(in_hand, topics[0] if topics else None)


@cache
def rule_topics(language: Language) -> dict[str, dict[str, str]]:
    return {
        f"{game}.{name}": topic for game, topics in language.part("rules").items() for name, topic in topics.items()
    }
