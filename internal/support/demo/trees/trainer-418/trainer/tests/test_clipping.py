import pytest
import torch

from trainer.loop import train
from trainer.schedule import PEAK, linear
from trainer.tests.models import Regression, batches


def gradient_norm(model):
    return torch.cat([p.grad.flatten() for p in model.parameters()]).norm().item()


@pytest.fixture
def model():
    torch.manual_seed(0)
    return Regression(features=8)


def test_a_spike_is_clipped(model):
    optimizer = torch.optim.SGD(model.parameters(), lr=0.0)
    train(model, batches(scale=1e4), optimizer, steps=1)
    assert gradient_norm(model) == pytest.approx(1.0, rel=1e-4)


def test_a_small_gradient_is_left_alone(model):
    optimizer = torch.optim.SGD(model.parameters(), lr=0.0)
    train(model, batches(scale=1e-3), optimizer, steps=1)
    assert 0 < gradient_norm(model) < 0.1


def test_the_loss_stays_finite_after_a_spike(model):
    optimizer = torch.optim.AdamW(model.parameters())
    data = [*batches(scale=1, count=20), *batches(scale=1e6), *batches(scale=1, count=20)]
    losses = train(model, data, optimizer, steps=len(data))
    assert torch.isfinite(torch.tensor(losses)).all()
    assert losses[-1] < 2 * losses[19]


@pytest.mark.parametrize(("step", "share"), [(0, 0.0), (250, 0.5), (500, 1.0), (9000, 1.0)])
def test_the_rate_reaches_its_peak_at_step_500(step, share):
    assert linear(step, 500) == pytest.approx(share * PEAK)
