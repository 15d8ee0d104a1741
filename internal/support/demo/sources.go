package demo

import (
	"fmt"
	"strings"
)

const loop = `import torch

from trainer.schedule import linear


def train(model, loader, optimizer, steps, warmup=100):
    """Train for a number of steps, and return the losses."""
    losses = []
    for step, batch in enumerate(loader):
        if step == steps:
            break
        for group in optimizer.param_groups:
            group["lr"] = linear(step, warmup)
        loss = model(**batch).loss
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    return losses
`

const access = `from trainer import store


def delete_checkpoint(user, name):
    """Remove a checkpoint for good."""
    store.audit(user, "delete", name)
    store.remove(name)
`

const schedule = `import math

PEAK = 1e-3


def linear(step, warmup):
    return PEAK * min(1.0, step / warmup)
`

const cosineSchedule = `

def cosine(step, period):
    phase = (step % period) / period
    return PEAK * (1 + math.cos(math.pi * phase)) / 2
`

const evaluate = `from trainer.data import load

EVERY = 1000


def maybe_evaluate(model, step):
    if step % EVERY:
        return None
    batches = load(split="validation")
    return sum(model(**batch).loss.item() for batch in batches) / len(batches)
`

const normalize = `import unicodedata


def normalize(text):
    return unicodedata.normalize("NFC", text)


def merges(path):
    with open(path, encoding="utf-8") as file:
        return [tuple(line.split()) for line in file]
`

const softmax = `#include <cuda_fp16.h>

// One block for each row.
__global__ void softmax(const half* x, half* y, int n) {
  half sum = 0;
  for (int i = 0; i < n; ++i) sum += hexp(x[i]);
  for (int i = 0; i < n; ++i) y[i] = hexp(x[i]) / sum;
}
`

const arena = `const ALIGN: usize = 16;

pub struct Arena {
    bytes: Vec<u8>,
    used: usize,
}

impl Arena {
    pub fn allocate(&mut self, size: usize) -> Option<usize> {
        let start = self.used.next_multiple_of(ALIGN);
        self.bytes.get(start + size)?;
        self.used = start + size;
        Some(start)
    }
}
`

func pytestLog() string {
	var log strings.Builder
	log.WriteString("##[group]Install\nResolved 41 packages\nInstalled 41 packages\n##[endgroup]\ncollected 121 items\n")
	for shard := range 120 {
		fmt.Fprintf(&log, "tests/test_data.py::test_shard[%d] \x1b[32mPASSED\x1b[0m\n", shard)
	}
	return log.String() + "tests/test_loop.py::test_warmup \x1b[31mFAILED\x1b[0m\n" + `
=================================== FAILURES ===================================
_________________________________ test_warmup __________________________________

    def test_warmup():
>       assert rate_at(step=100) == 0.001
E       assert 0.0002 == 0.001

tests/test_loop.py:9: AssertionError
FAILED tests/test_loop.py::test_warmup - assert 0.0002 == 0.001
======================== 1 failed, 120 passed in 38.20s ========================
##[error]Process completed with exit code 1.
`
}

func pointer(digit rune, size int64) string {
	return fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n", strings.Repeat(string(digit), 64), size)
}

func notebook(rate, accuracy string, count int) string {
	return fmt.Sprintf(`{
 "cells": [
  {
   "cell_type": "code",
   "execution_count": %[3]d,
   "id": "fit",
   "metadata": {},
   "outputs": [
    {"name": "stdout", "output_type": "stream", "text": ["accuracy %[2]s\n"]}
   ],
   "source": [
    "model = load(\"base\")\n",
    "rate = %[1]s\n",
    "history = fit(model, rate, epochs=3)"
   ]
  },
  {
   "cell_type": "code",
   "execution_count": %[3]d,
   "id": "plot",
   "metadata": {},
   "outputs": [
    {"data": {"image/png": "iVBORw0KGgo%[4]s"}, "metadata": {}, "output_type": "display_data"}
   ],
   "source": ["plot(history)"]
  }
 ],
 "metadata": {"kernelspec": {"language": "python", "name": "python3"}},
 "nbformat": 4,
 "nbformat_minor": 5
}
`, rate, accuracy, count, strings.Repeat(fmt.Sprint("AAA", count), 400))
}
