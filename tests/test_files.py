import pytest

from maltu import MaltuError
from maltu.files import decoded


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
@pytest.mark.parametrize("text", ["ㅋㅋㅋㅋㅋㅋ\n" * 50, "name\n해솔", "plain", ""])
def test_text_is_decoded_as_it_was_saved(text, encoding):
    assert decoded(text.encode(encoding), "file") == text


def test_accents_are_not_taken_for_hangul():
    assert decoded("José,Zoë".encode(), "file") == "José,Zoë"


def test_bytes_that_are_no_text_are_refused():
    with pytest.raises(MaltuError, match=r"photo\.jpg"):
        decoded(b"\xff\xd8\xff\xe0\x00\x10JFIF\xff", "photo.jpg")
