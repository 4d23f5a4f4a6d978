"""Guessing the encoding of sheets, receipts and file names, which do not declare one."""

from typing import NamedTuple

from bs4.dammit import UnicodeDammit


class Decoded(NamedTuple):
    text: str  # without any byte-order mark
    encoding: str  # turns the text back into the same bytes


def decoded(data: bytes) -> Decoded:
    guess = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"])
    return Decoded(guess.unicode_markup or "", guess.original_encoding or "utf-8")
