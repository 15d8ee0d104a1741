"""Models that are small enough to train in a test."""

from types import SimpleNamespace

import torch


class Regression(torch.nn.Module):
    def __init__(self, features):
        super().__init__()
        self.layer = torch.nn.Linear(features, 1, bias=False)

    def forward(self, inputs, targets):
        error = self.layer(inputs).squeeze(-1) - targets
        return SimpleNamespace(loss=error.square().mean())


def batches(scale, count=1, size=32, features=8):
    generator = torch.Generator().manual_seed(1)
    made = []
    for _ in range(count):
        inputs = scale * torch.randn(size, features, generator=generator)
        made.append({"inputs": inputs, "targets": inputs.sum(dim=-1)})
    return made
