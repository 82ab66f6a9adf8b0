"""Every reader of a user's file gets the same text from it, whole or in part."""

import codecs

import pytest

from pipeline.reading.encoding import Encoding, decoded, decoded_start, encoding_of
from pipeline.reading.source import Source
from tests.support.command import pipeline, write_tree

TEXT = "1 ação\r\nnão é\r\n"
PLAIN = "1 ação\nnão é\n"
ENCODINGS = [
    *(Encoding(codec) for codec in ("utf-8", "cp1252", "utf-16-le", "utf-16-be")),
    Encoding("utf-8", codecs.BOM_UTF8),
    Encoding("utf-16-le", codecs.BOM_UTF16_LE),
    Encoding("utf-16-be", codecs.BOM_UTF16_BE),
    Encoding("utf-32-le", codecs.BOM_UTF32_LE),
    Encoding("utf-32-be", codecs.BOM_UTF32_BE),
]


@pytest.mark.parametrize("encoding", ENCODINGS, ids=repr)
def test_a_file_reads_the_same_wherever_it_is_cut(encoding):
    data = encoding.bom + TEXT.encode(encoding.codec)
    assert (encoding_of(Source(data)), decoded(data)) == (encoding, PLAIN)
    for block_size in (1, 3, 4096):
        for length in range(len(PLAIN) + 2):
            assert decoded_start(Source(data, block_size), length) == PLAIN[:length]


def test_a_long_sample_of_an_exercise_keeps_its_accents(tmp_path):
    write_tree(tmp_path, {"problems/ex1/1.in": "a" + "ç" * 3000, "problems/ex1/1.out": "1"})
    assert "aççç" in pipeline("problems", "ex1").stdout
