"""The things to say, for the manual and the printed guide. Run it to write docs/things-to-say.md."""

from dataclasses import dataclass

from grammars.language import COMMANDS
from grammars.words.numbers import spell_number

_TITLES = {
    "connect team": "Connec'Team",
    "team three": "TEAM3",
    "mind merge": "Mind Merge",
    "i'll": "I'll",
    "i help": "I help",
}
_NUMBERS = {"piles": 9, "players": 4, "volume": 5}
_INTRODUCTION = """\
# Things to say

<!-- Generated from grammars/english by `python -m grammars.speaking.guide > docs/things-to-say.md`. -->

Begin with the wake word: "Computer, what's the score?" These are examples; other natural wordings work too, and one
sentence can hold several ("play TEAM3 with four players and two stars"). In typed play the wake word is optional.

The wake word is not needed for:

- a reply to the host's question, until ten seconds after it has asked for the second time;
- your own "one, two, three" and the words after it, whenever a turn is due;
- "ready", "wait" and an offer to help, from the reading of a pile until "three", and "no" to its read-back;
- "ready" before a TEAM3 round, for a minute and a half;
- "wrong", "that was a match", "that was a miss" and "close enough", for five seconds after a verdict;
- "next pile", when the host deals;
- laying a card, when you build the piles yourselves;
- "next", "again" and "go back", when the host is the Architect.

While a TEAM3 round runs, only the wake word followed by finished, pause, time, foul or "we give up" counts.

Where it can only guess, the host asks "Did you mean: louder?" first, and where it cannot, it says what would work. If
you correct yourself, the last version counts. [Understanding](understanding.md) says how, and how often it is right.
"""


@dataclass(frozen=True)
class Section:
    title: str
    rows: tuple[tuple[tuple[str, ...], str], ...]  # examples, and what they do


def things_to_say(*, short: bool = False) -> tuple[Section, ...]:
    """Every documented command by section; with `short`, what fits on one page."""
    sections: dict[str, list[tuple[tuple[str, ...], str]]] = {}
    for command in COMMANDS.values():
        if command.does and (command.guide or not short):
            examples = tuple(_written(example, command.name) for example in command.say[: 2 if short else 8])
            sections.setdefault(command.section, []).append((examples, command.does))
    return tuple(Section(title, tuple(rows)) for title, rows in sections.items())


def as_markdown() -> str:
    page = [_INTRODUCTION]
    for section in things_to_say():
        page += [f"## {section.title}", "", "| Say | To |", "|---|---|"]
        page += [f"| {' · '.join(f'“{one}”' for one in examples)} | {does} |" for examples, does in section.rows]
        page.append("")
    return "\n".join(page)


def _written(example: str, intent: str) -> str:
    for spoken, title in _TITLES.items():
        example = example.replace(spoken, title)
    return example.replace("#", spell_number(_NUMBERS.get(intent, 2)))


if __name__ == "__main__":
    print(as_markdown(), end="")
