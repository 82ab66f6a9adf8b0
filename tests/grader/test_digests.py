from dataclasses import make_dataclass

import pytest

from pipeline.grader.digests import digest_of_values


def test_a_digest_follows_the_values_and_not_the_names():
    old, new = make_dataclass("Old", ["a", "b"]), make_dataclass("New", ["x", "y"])
    assert digest_of_values(old(1, b"2")) == digest_of_values(new(1, b"2"))
    assert digest_of_values(old(1, b"2")) != digest_of_values(old(1, b"3"))


def test_a_value_whose_form_could_vary_has_no_digest():
    with pytest.raises(TypeError):
        digest_of_values({"a", "b"})
