"""Fitting the scorer, and judging a set with one that has not seen it. All data is synthetic."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from placeprint import _core
from placeprint.model import Model
from placeprint_bench import town
from placeprint_bench.drawn.series import KINDS, draw
from placeprint_bench.measurements.scorer import scorer_without
from placeprint_bench.scorer import judging
from placeprint_bench.scorer.examples import examples_of
from placeprint_bench.scorer.fitting import as_source, fit_trees, pack_scorer, table_of
from placeprint_bench.scorer.trials import drawn_trials, real_trials
from placeprint_trainer.engine import in_steps
from support import ROOT


@pytest.mark.parametrize("kind", KINDS)
def test_the_members_of_a_series_differ_and_are_drawn_alike_each_time(kind):
    members = [draw(kind, 3, member) for member in range(3)]
    assert np.array_equal(members[1], draw(kind, 3, 1))
    assert all((a != b).mean() > 0.002 for a, b in itertools.combinations(members, 2))


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    """The town stands in for a real set, under the name of one that is a path."""
    work = tmp_path_factory.mktemp("trials")
    town.write_town(work / "gardens", places=4, views=3, strangers=0)
    trials = real_trials(work / "gardens", work / "models")
    trials += [t for number in (0, 5) for t in drawn_trials(number, work / str(number))]
    return [(trial, examples_of(trial)) for trial in trials]


def test_a_model_s_strangers_are_the_places_that_it_lacks(measured):
    first, second, third, fourth = sorted(map(town.place_name, range(4)))
    half = next(trial for trial, _ in measured if trial.kind == "half")
    assert Model(half.model()).places == (first, third)
    shown = {(s.path.split("/")[-2], *s.places, "|", *s.overlapping) for s in half.frames}
    assert shown == {
        (first, first, "|"),
        (second, "|", first, third),
        (third, third, "|"),
        (fourth, "|", third),
    }


def test_the_engine_walks_the_packed_trees_as_scikit_learn_does(measured):
    table = table_of(measured)
    fitted = fit_trees(table)
    model = Model(measured[0][0].model(scorer=pack_scorer(fitted)))
    expected = fitted.decision_function(in_steps(table.measurements))
    assert np.isnan(table.measurements).any() and expected.std() > 1
    assert np.abs(_core.log_odds(model.core, table.measurements) - expected).max() < 0.1


def test_a_set_has_no_say_in_the_scorer_that_judges_it(measured):
    spoiled = [(t, e._replace(right=~e.right) if t.set == "gardens" else e) for t, e in measured]
    scorer = scorer_without("gardens", measured)
    assert scorer == scorer_without("gardens", spoiled) != scorer_without(None, measured)
    trials = [replace(t, frames=t.frames[::3]) for t, _ in measured if t.set == "gardens"]
    answers = [answer for trial in trials for answer in judging.answers_of(trial, scorer)]
    ((name, _, top1, _, wrong, _),) = judging.accuracy_rows(answers, False)
    assert (name, top1, wrong) == ("gardens", "100.0%", "0 of 4")


def test_the_engine_has_the_committed_scorer():
    assert as_source(_core.SCORER) == (ROOT / "runtime/core/format/scorer.inc").read_text()
