import io
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_qgen import QGenError
from spacy_qgen.reading.decoding import decode_page, read_text

TEXT = "Gödel’s – Zürich"


def read(data, block=1000):
    stdin = SimpleNamespace(buffer=io.BytesIO(data))
    with patch("sys.stdin", stdin), patch("spacy_qgen.reading.decoding._BLOCK_BYTES", block):
        return read_text("-")


@settings(max_examples=100)
@given(
    st.text("aé’€😀語\u2028\r\n", max_size=20),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"]),
    st.integers(1, 9),
)
def test_text_is_the_same_wherever_a_block_ends(text, encoding, block):
    mark = "\ufeff" if "16" in encoding else ""
    assert read((mark + text).encode(encoding), block) == text.replace("\r\n", "\n").replace("\r", "\n")


@pytest.mark.parametrize("text", ["“NESTLÉ®” is 3\xa0×\xa04", "a" * 2000 + " £5 café"])
def test_windows_1252_that_is_partly_valid_utf8(text):
    assert read(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    ("declared", "encoding", "text"),
    [
        ("latin1", "cp1252", TEXT),
        ("us-ascii", "cp1252", TEXT),
        ("", "cp1252", TEXT),
        ("iso-8859-1", "utf-8", TEXT),
        ("utf-16", "utf-8", TEXT),
        ("utf-8", "utf-16", TEXT),
        ("windows-1251", "cp1251", "Гёдель"),
        ("shift_jis", "cp932", "ゲーデル"),
    ],
)
def test_a_page_by_its_charset(declared, encoding, text):
    page = f'<meta charset="{declared}"><p>{text}'
    assert decode_page(page.encode(encoding), "a") == page


@pytest.mark.parametrize("start", ['<meta charset="utf-8">', "\ufeff"])
def test_one_bad_byte_does_not_garble_a_page(start):
    assert decode_page(f"{start}{TEXT} ".encode() + b"\xa9 2020", "a").endswith(f"{TEXT} \ufffd 2020")


def test_no_library_noise(caplog):
    assert decode_page(b"", "a") == read(b"") == read(b"\xef\xbb\xbf") == ""
    with pytest.raises(QGenError, match="not UTF-8"):
        read(bytes(range(256)))
    assert not caplog.records
