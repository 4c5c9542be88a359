"""A file is written whole or not at all."""

import pytest

from firm._base.files import drafted, write_whole


def test_an_interruption_leaves_the_old_file_and_no_litter(tmp_path):
    path = tmp_path / "new folder" / "marks.csv"
    write_whole(path, "old\r\n")

    def interrupted():
        with drafted(path) as draft:
            draft.write_text("ha")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert {file.name: file.read_bytes() for file in path.parent.iterdir()} == {
        "marks.csv": b"old\r\n"
    }
