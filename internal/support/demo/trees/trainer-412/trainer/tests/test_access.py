from types import SimpleNamespace

import pytest

from trainer import access, store


@pytest.fixture(autouse=True)
def one_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "ROOT", tmp_path)
    (tmp_path / "step-1000.pt").write_bytes(b"weights")


def user(role):
    return SimpleNamespace(name="someone", role=role)


def test_an_admin_can_delete_a_checkpoint():
    access.delete_checkpoint(user("admin"), "step-1000.pt")
    assert store.names() == []


def test_a_deletion_is_audited():
    access.delete_checkpoint(user("admin"), "step-1000.pt")
    entry = store.audit_log()[-1]
    assert (entry.action, entry.target) == ("delete", "step-1000.pt")


def test_a_missing_checkpoint_is_an_error():
    with pytest.raises(FileNotFoundError):
        access.delete_checkpoint(user("admin"), "step-2000.pt")
