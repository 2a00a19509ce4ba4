import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grammars.words import normalise


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("  The Crème Brûlée! ", "creme brulee"),
        ("an Egg", "egg"),
        ("a", "a"),
        ("T-shirt", "t-shirt"),
        ("rock \u2019n\u2019 roll", "rock n roll"),
        ("salt & pepper", "salt and pepper"),
        ("42", "forty-two"),
        ("1,000", "thousand"),
        ("a hundred", "hundred"),
        ("2024", "two thousand twenty-four"),
        ("3rd", "third"),
        ("20th", "twentieth"),
        ("Кухня", "кухня"),
        ("?!", ""),
    ],
)
def test_normalise(text, plain):
    assert normalise(text) == plain


@settings(derandomize=True, max_examples=300)
@given(st.text(max_size=20) | st.text("aAthe 10-'é&", max_size=20))
def test_normalising_twice_changes_nothing(text):
    assert normalise(normalise(text)) == normalise(text)
