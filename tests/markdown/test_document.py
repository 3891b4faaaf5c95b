import pytest

from squadmem.errors import UnreadableError
from squadmem.markdown.document import decode


def test_changed_text_keeps_each_line_end():
    document = decode(b"a\r\nb\nc\r\n", "x")
    assert document.encode("a\nb\nnew\nc\n") == b"a\r\nb\nnew\r\nc\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_changed_text_keeps_the_encoding_and_its_mark(encoding):
    document = decode("\ufeffação\n".encode(encoding), "x")
    assert document.text == "ação\n"
    assert document.encode("nova\n") == "\ufeffnova\n".encode(encoding)


@pytest.mark.parametrize("data", ["ação".encode("latin-1"), "text".encode("utf-16-le")])
def test_another_encoding_is_refused(data):
    with pytest.raises(UnreadableError, match="not UTF-8"):
        decode(data, "x")
