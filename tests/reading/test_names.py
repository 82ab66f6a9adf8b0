import pytest

from pipeline.reading.names import common_folders


@pytest.mark.parametrize(
    ("paths", "folders"),
    [
        ([], []),
        (["a/b/1.c"], ["a", "b"]),
        (["a/b/1.c", "a/1.c"], ["a"]),
        (["a/ex1/1.c", "a/ex10/1.c"], ["a"]),
        (["a/b/1.c", "c/b/1.c"], []),
    ],
)
def test_the_common_folders_are_whole_names_from_the_top(paths, folders):
    assert common_folders(paths) == folders
