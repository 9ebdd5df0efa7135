"""The compiled grammar on disk is used only where nobody else could have written it."""

import pickle
import sys
from zlib import crc32

import pytest

from cronpro.grammar import cache, loader

COMPILED, STORED = "freshly compiled", "from the file"


@pytest.fixture
def path(tmp_path, monkeypatch):
    path = tmp_path / "cache" / "grammar-en.pickle"
    monkeypatch.setattr(cache, "_paths", lambda name: [path])
    monkeypatch.setattr(loader, "compiled", lambda name: COMPILED)
    path.parent.mkdir(mode=0o700)
    content = pickle.dumps(STORED)
    path.write_bytes(crc32(content).to_bytes(4) + content)
    path.chmod(0o600)
    return path


def loaded():
    return cache.load.__wrapped__("en")


def test_a_private_file_is_used(path):
    assert loaded() == STORED


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
@pytest.mark.parametrize("opened", [lambda path: path, lambda path: path.parent], ids=["file", "folder"])
def test_one_that_others_can_write_is_not(path, opened):
    opened(path).chmod(0o777)
    assert loaded() == COMPILED


@pytest.mark.parametrize("keep", [0, 3, -1])
def test_a_damaged_one_is_compiled_again_and_replaced(path, keep):
    path.write_bytes(path.read_bytes()[:keep])
    assert loaded() == COMPILED
    assert pickle.loads(path.read_bytes()[4:]) == COMPILED
