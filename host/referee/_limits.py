"""How much typed text is taken at once. Comparing words costs the square of their length."""

LONGEST_LINE = 1000  # characters
LONGEST_WORD = 100


def too_long(text: str) -> str | None:
    """What is wrong with it, if anything."""
    if len(text) > LONGEST_LINE:
        return f"it is too long; keep to {LONGEST_LINE} characters"
    if any(len(word) > LONGEST_WORD for word in text.replace("/", " ").replace(",", " ").split()):
        return f"a word is too long; keep to {LONGEST_WORD} letters"
    return None
