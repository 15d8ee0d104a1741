import pytest

from datasets.cache import timeout_for

MEGABYTE = 1_000_000


@pytest.mark.parametrize("size", [0, 1, 5 * MEGABYTE])
def test_a_small_file_gets_half_a_minute(size):
    assert timeout_for(size) == 30


def test_a_slow_link_can_finish():
    size = 4_000 * MEGABYTE
    seconds_at_2_megabits = size * 8 / (2 * MEGABYTE)
    assert timeout_for(size) >= seconds_at_2_megabits


def test_a_larger_file_never_gets_less_time():
    times = [timeout_for(10**power) for power in range(13)]
    assert times == sorted(times)
