import itertools

import pytest

from trainer.schedule import PEAK, cosine

PERIOD = 1000


def test_a_period_starts_at_the_peak():
    assert cosine(0, PERIOD) == PEAK


def test_half_way_is_half_the_peak():
    assert cosine(PERIOD // 2, PERIOD) == pytest.approx(PEAK / 2)


def test_the_rate_falls_within_a_period():
    rates = [cosine(step, PERIOD) for step in range(PERIOD)]
    assert all(later < earlier for earlier, later in itertools.pairwise(rates))


@pytest.mark.parametrize("restart", [1, 2, 17])
def test_every_restart_is_alike(restart):
    for step in (0, 1, 400, PERIOD - 1):
        assert cosine(restart * PERIOD + step, PERIOD) == cosine(step, PERIOD)


def test_the_rate_never_reaches_zero():
    assert min(cosine(step, PERIOD) for step in range(3 * PERIOD)) > 0
