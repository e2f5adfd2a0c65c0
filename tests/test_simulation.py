import pytest

from screen_broker.routing import Router
from tests.support.simulation.world import FAULTS, simulate


@pytest.mark.parametrize("seed", [1, 2])
def test_no_answer_is_lost_doubled_or_changed(seed):
    happened = simulate(200, seed)
    assert all(happened[fault.__name__] for fault in FAULTS)
    assert happened["answers"] > 2000
    assert happened["models drained"] > 2


def test_a_seed_gives_the_same_run_again():
    assert simulate(20, seed=3) == simulate(20, seed=3)


class RouterWithoutEpochCheck(Router):
    def _accept(self, client, given, now):
        route = None if given.opening else client.routes.get(given.turn)
        super()._accept(client, given._replace(epoch=route.epoch) if route else given, now)


def test_the_simulation_fails_without_the_epoch_check():
    with pytest.raises(ExceptionGroup) as failure:
        simulate(200, seed=1, router=RouterWithoutEpochCheck)
    assert failure.group_contains(AssertionError, match="differs from an undisturbed run's")
