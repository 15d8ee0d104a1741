"""Runs tasks against a model, and scores what it answers."""

import collections
import logging
import math
import random
import statistics

from evals.tasks import load_task

log = logging.getLogger(__name__)


def accuracy(answers, targets):
    """The share of answers that are right."""
    hits = sum(answer == target for answer, target in zip(answers, targets, strict=True))
    return hits / len(targets)


def confusion(answers, targets):
    """Counts of true and false positives and of misses, by label."""
    counts = collections.defaultdict(collections.Counter)
    for answer, target in zip(answers, targets, strict=True):
        if answer == target:
            counts[target]["hit"] += 1
            continue
        counts[answer]["false"] += 1
        counts[target]["miss"] += 1
    return counts


def f1(count):
    """The harmonic mean of precision and recall for one label."""
    if count["hit"] == 0:
        return 0.0
    precision = count["hit"] / (count["hit"] + count["false"])
    recall = count["hit"] / (count["hit"] + count["miss"])
    return 2 * precision * recall / (precision + recall)


def macro_f1(answers, targets):
    """Every label weighs the same, however rare it is."""
    counts = confusion(answers, targets)
    return statistics.fmean(f1(counts[label]) for label in sorted(set(targets)))


def perplexity(log_likelihoods, lengths):
    """Per token, over the whole corpus and not by document."""
    return math.exp(-sum(log_likelihoods) / sum(lengths))


def bootstrap(metric, answers, targets, rounds=1000, seed=0):
    """The standard error of a metric, by resampling."""
    generator = random.Random(seed)
    pairs = list(zip(answers, targets, strict=True))
    scores = []
    for _ in range(rounds):
        sample = generator.choices(pairs, k=len(pairs))
        scores.append(metric(*zip(*sample, strict=True)))
    return statistics.stdev(scores)


def weighted_mean(scores, sizes):
    """Joins the scores of a group's tasks."""
    total = sum(sizes)
    if total == 0:
        raise ValueError("a group needs at least one example")
    return sum(score * size for score, size in zip(scores, sizes, strict=True)) / total


METRICS = {"accuracy": accuracy, "macro_f1": macro_f1}


def batches(examples, size):
    """Longest first, so that running out of memory happens at once."""
    ordered = sorted(examples, key=lambda example: -len(example.prompt))
    for start in range(0, len(ordered), size):
        yield ordered[start : start + size]


def run(model, name, batch_size=16):
    task = load_task(name)
    answers, targets = [], []
    for batch in batches(task.examples(), batch_size):
        answers += model.choose([example.prompt for example in batch], task.choices)
        targets += [example.target for example in batch]
    log.info("%s: %d examples", name, len(targets))
    metric = METRICS[task.metric]
    return {"score": metric(answers, targets), "error": bootstrap(metric, answers, targets)}
