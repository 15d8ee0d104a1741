import os

import pytest
import torch

from trainer import checkpoint


@pytest.fixture
def run():
    model = torch.nn.Linear(4, 2)
    return model, torch.optim.AdamW(model.parameters())


def test_the_weights_come_back(run, tmp_path):
    model, optimizer = run
    state = torch.load(checkpoint.save(model, optimizer, 100, tmp_path), weights_only=True)
    assert state["step"] == 100
    torch.testing.assert_close(state["model"], model.state_dict())


def test_the_last_three_are_kept(run, tmp_path):
    for step in range(100, 700, 100):
        checkpoint.save(*run, step, tmp_path)
    checkpoint.prune(tmp_path)
    assert sorted(os.listdir(tmp_path)) == ["step-400.pt", "step-500.pt", "step-600.pt"]


def test_an_empty_folder_can_be_pruned(tmp_path):
    checkpoint.prune(tmp_path)
    assert os.listdir(tmp_path) == []
