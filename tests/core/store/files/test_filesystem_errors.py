import errno
import os
from unittest import mock

import pytest

from lcs_core.store.files.filesystem import LocalFiles


def test_a_full_disk_names_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", mock.Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
    with pytest.raises(OSError, match="No space") as failure:
        LocalFiles(tmp_path).write("runs/part", b"rows")
    assert failure.value.errno == errno.ENOSPC
    assert str(tmp_path / "runs/part") in str(failure.value)
