import hashlib
import tarfile

import pytest

from graphmem.language import parser


@pytest.fixture
def release(tmp_path, monkeypatch):
    (tmp_path / "config.cfg").write_text("[nlp]")
    path = tmp_path / "release.tar.gz"
    with tarfile.open(path, "w:gz") as archive:
        archive.add(tmp_path / "config.cfg", "pipeline/config.cfg")
    monkeypatch.setattr(parser, "RELEASE", path.as_uri())
    return path


def test_an_archive_that_matches_its_checksum_is_unpacked(release, tmp_path, monkeypatch):
    monkeypatch.setattr(parser, "SHA256", hashlib.sha256(release.read_bytes()).hexdigest())
    parser._fetch(tmp_path / "model")
    assert (tmp_path / "model" / "config.cfg").read_text() == "[nlp]"


def test_any_other_archive_is_refused(release, tmp_path):
    with pytest.raises(OSError, match="checksum"):
        parser._from_release(tmp_path / "model")
    assert not (tmp_path / "model").exists()
