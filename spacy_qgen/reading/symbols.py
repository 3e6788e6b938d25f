"""Tables for `str.translate` from the Symbol font, in which "μ" is written as "m"."""

from mammoth.docx.dingbats import dingbats

_PLAIN = {code: letter for (font, code), letter in dingbats.items() if font == "Symbol"}
PRIVATE_SYMBOLS = {0xF000 + code: letter for code, letter in _PLAIN.items()}  # how it is also stored
SYMBOLS = _PLAIN | PRIVATE_SYMBOLS
