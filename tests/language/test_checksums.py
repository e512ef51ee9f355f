import hashlib

import huggingface_hub
import pytest
from huggingface_hub.errors import OfflineModeIsEnabled
from huggingface_hub.hf_api import RepoFile

from doxa.language.checksums import verify
from doxa.model.errors import FailedPrecondition


@pytest.fixture
def blob(tmp_path, monkeypatch):
    """The one file of a model in the hub's cache. The hub says that it holds `{}`."""
    repository = tmp_path / "models--sentence-transformers--tiny"
    snapshot = repository / "snapshots" / ("a" * 40)
    snapshot.mkdir(parents=True)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(snapshot.name)
    blob = repository / "blob"
    blob.write_text("{}")
    (snapshot / "config.json").symlink_to(blob)
    listed = RepoFile(path="config.json", size=2, oid=hashlib.sha1(b"blob 2\0{}").hexdigest())
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub.HfApi, "list_repo_tree", lambda *_, **__: [listed])
    return blob


@pytest.mark.parametrize("name", ["sentence-transformers/tiny", "tiny"])
def test_a_file_is_deleted_only_if_it_differs(blob, name):
    verify(name)
    assert blob.exists()
    blob.write_text("{!")
    with pytest.raises(FailedPrecondition, match=r"config\.json did not match"):
        verify(name)
    assert not blob.exists()


def test_with_no_hub_a_cached_model_is_used_with_a_warning(blob, monkeypatch, capsys):
    def offline(*_, **__):
        raise OfflineModeIsEnabled

    monkeypatch.setattr(huggingface_hub.HfApi, "list_repo_tree", offline)
    verify("tiny")
    assert "unchecked" in capsys.readouterr().err
