import csv

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grammars.deck import DeckError, load_deck

CARDS = ("kitchen", "at night", "café", "round")
LINES = "kitchen\nat night\ncafé\nround\n"


@pytest.fixture
def load(tmp_path):
    def write_and_load(content, name="deck.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_deck(tmp_path / name).cards

    return write_and_load


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("deck.txt", LINES),
        ("deck.txt", LINES.replace("\n", "\r\n").encode("utf-8-sig")),
        ("deck.txt", LINES.replace("\n", "\r").encode("utf-16")),
        ("deck.csv", LINES.encode("cp1252")),
        ("deck.txt", "# ours\n\nPlaces:\n- kitchen\n2. at\u00a0 night \n• cafe\u0301\n* round\nKitchen\n"),
        ("deck.md", "- [ ] kitchen\n- [x] at night\n* [ ] **café**\n[ ] [round](x.html)\n"),
        (
            "deck.txt",
            "<ul>\n<li>kitchen</li>\n<li>at&nbsp;night</li>\n<li><b>caf&eacute;</b></li>\n<li>round<br></li>\n</ul>",
        ),
        ("deck.html", "<!doctype html><title>Ours</title><h1>Ours</h1><p>kitchen</p><p>at night<br>café</p><p>round"),
        ("deck.md", "| Card | By |\n|---|---|\n" + "".join(f"| {card} | Mia |\n" for card in CARDS)),
        ("deck.txt", f"Our family deck\n\n{LINES}"),
        ("deck.txt", f"Holiday\n\n{LINES}"),
        ("deck.txt", f"holiday\n=======\n{LINES}"),
        ("deck.txt", "Places\n------\nkitchen\nat night\n\nThings\n\ncafé\nround\n"),
        ("deck.txt", "Our deck\n\n" + LINES.replace("\n", "\n\n")),
        ("deck.txt", "kitchen\n\nat night\ncafé\n---\nround\n"),
        ("deck.txt", "kitchen, at night, café, round"),
        ("deck.csv", "Cards\n" + LINES),
        ("deck.csv", "1,kitchen\n2,at night\n3,café\n4,round\n"),
        ("deck.CSV", "sep=;\nKind;Card\nplace;kitchen\ntime;at night\nplace;café\nshape;round\n;\n"),
        ("deck.csv", 'Our deck,,\n,,\n#,CARD ,note\n1,"kitchen" ,"a, b"\n2,at night,\n3,café,\n4,round,"x\ny"\n'),
        ("deck.csv", "card,copies\nkitchen,1\nat night,1\ncafé,2\nround,1\nTotal,5\n"),
        ("deck.csv", "Timestamp,Name,Your idea\n" + "".join(f"2026/01/02 09:00,Mia,{card}\n" for card in CARDS)),
        ("deck.txt", "idea\tname\nkitchen\tTom\nat night\tMia\ncafé\tTom\nround\tMia\n"),
    ],
)
def test_decks_as_people_save_them(load, name, content):
    assert load(content, name) == CARDS


@pytest.mark.parametrize(
    "card", ["台所骨惠防疆", "salt, pepper", "a <3 b", "2*3*4", "R&D;", "=1+1", "cards", "42", 'a 12" pizza']
)
def test_a_cards_text_is_kept(load, card):
    assert load(f"{LINES}{card}\n") == (*CARDS, card)


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("deck.txt", f"{LINES}\n{'very ' * 9}long\n", "line 6: .* too long"),
        ("deck.txt", f"{LINES}???\n", "line 5: .* cannot be read aloud"),
        ("deck.txt", f"{LINES}\x1b[1mred\n", "line 5: .* control character"),
        ("deck.csv", f'{LINES}"red\nblue\n', "line 5: a quotation mark"),
        ("deck.csv", f"{LINES}red,blue\n", "line 5: .* several columns"),
        ("deck.csv", f"card\n{LINES}black, white and grey\n", "line 6: .* comma"),
        ("deck.txt", f"Holiday\n\n{LINES.title()}", "line 1: .* a title or a card"),
        pytest.param("deck.csv", "card" + ",a" * 630 + ("\n" + "b," * 630) * 630, "over 50 columns", id="square"),
        pytest.param("deck.csv", ("a," * 40 + "\n") * 5000, "over 50,000 cells", id="long"),
        ("deck.txt", "red\nRed\nblue\n", "has 2"),
        ("deck.txt", "", "has 0"),
        ("deck.xlsx", b"PK\x03\x04\x14\x00\x00\x00", "save it as CSV"),
        pytest.param("deck.txt", "red\n" * 300_000, "larger than 1 MB", id="huge"),
    ],
)
def test_a_problem_names_the_file_and_its_line(load, name, content, problem):
    with pytest.raises(DeckError, match=f"{name}: .*{problem}"):
        load(content, name)


@pytest.mark.parametrize(
    ("encoding", "cards"),
    [
        ("cp1252", ("mum\u2019s car", "£5", "red", "sun")),
        ("mac_roman", ("été", "forêt", "école", "château")),
        ("cp1250", ("żółty", "łąka", "szkoła", "plaża")),
        ("cp1251", ("школа", "зима", "пляж", "дождь")),
        ("utf-8", ("año", "ano", "C", "C++", "C#")),
    ],
)
def test_letters_and_marks_are_read_as_they_were_written(load, encoding, cards):
    assert load("\r\n".join(cards).encode(encoding)) == cards


def test_a_heading_word_far_down_a_list_is_a_card(load):
    assert load(f"{LINES}\nname\nblue\n") == (*CARDS, "name", "blue")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(DeckError, match=r"none\.txt: cannot be read"):
        load_deck(tmp_path / "none.txt")


quick = settings(derandomize=True, max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])


@quick
@given(st.from_regex(r'[x-z][x-z,;"|é]{0,8}', fullmatch=True), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_writes_is_read_back(tmp_path, card, delimiter):
    with (tmp_path / "deck.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=delimiter).writerows([("note", "card"), *(("ours", one) for one in (*CARDS, card))])
    assert load_deck(tmp_path / "deck.csv").cards == (*CARDS, card)


@quick
@given(st.binary(max_size=60) | st.text('ab,;"\n\r\t #:', max_size=60), st.sampled_from(["deck.txt", "deck.csv"]))
def test_any_file_is_a_deck_or_a_deck_error(load, content, name):
    try:
        assert len(load(content, name)) >= 4
    except DeckError as error:
        assert name in str(error)
