"""No option is mistaken for another."""

from decimal import Decimal

import pytest

import tilewright as tw


@pytest.mark.parametrize("name", [0.0, False, Decimal(0), 0j])
def test_a_name_that_equals_a_position_is_taken(name):
    problem = tw.Problem(["a"])
    problem.add(["a"], cost=5)
    with pytest.raises(tw.InputError, match="same name"):
        problem.add(["a"], name=name, cost=7)
    problem.add(["a"], name=1.0, cost=7)
    problem.add(["a"], name=0.5, cost=9)
    found = [(solution.options, solution.cost) for solution in tw.solutions(problem)]
    assert found == [((0,), 5), ((1.0,), 7), ((0.5,), 9)]
