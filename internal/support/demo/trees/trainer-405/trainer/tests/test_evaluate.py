from types import SimpleNamespace

import pytest
import torch

from trainer import evaluate


class Constant:
    def __init__(self):
        self.calls = 0

    def __call__(self, loss):
        self.calls += 1
        return SimpleNamespace(loss=torch.tensor(loss))


@pytest.fixture(autouse=True)
def three_batches(monkeypatch):
    monkeypatch.setattr(evaluate, "load", lambda split: [{"loss": 1.0}, {"loss": 2.0}, {"loss": 6.0}])


@pytest.mark.parametrize("step", [1, 999, 1001])
def test_most_steps_are_skipped(step):
    model = Constant()
    assert evaluate.maybe_evaluate(model, step) is None
    assert model.calls == 0


@pytest.mark.parametrize("step", [1000, 25_000])
def test_the_loss_is_the_mean_of_the_batches(step):
    assert evaluate.maybe_evaluate(Constant(), step) == pytest.approx(3.0)
