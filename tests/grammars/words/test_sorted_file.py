import gzip

from hypothesis import given
from hypothesis import strategies as st

from grammars.words.lexicon import SortedFile

WORDS = st.text("ab' é", min_size=1, max_size=4)


@given(st.dictionaries(WORDS, st.text("ab\t", max_size=4), min_size=1), WORDS)
def test_it_holds_what_a_dict_would(tmp_path_factory, rows, other):
    path = tmp_path_factory.getbasetemp() / "table.tsv.gz"
    path.write_bytes(gzip.compress(b"\n".join(sorted(f"{key}\t{value}".encode() for key, value in rows.items()))))
    table = SortedFile(path)
    assert dict(table) == rows
    assert table.get(other) == rows.get(other)
