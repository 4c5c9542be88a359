"""The directional claims in Part II, by the lessons' own functions, on fresh seeds."""

from functools import partial

import numpy as np
import pandas as pd
from lessons import FRESH, above_zero, definitions, mostly

from firm import ensemble, experiments


def trial(lesson, name, draws, *variables):
    return experiments.repeat(definitions(lesson, *variables)[name], draws, FRESH)


def stacking(name, draws):
    return trial("part2_2", name, draws, "DOMAINS", "(world, past, future)")


def test_boosting_trades_bias_for_variance_and_stacking_drops_bad_members():
    lesson = definitions("part2_1", "(points, _, truth)")
    rounds = experiments.repeat(lesson["remedies"], 12, FRESH).groupby(level=1)
    terms = np.array(
        [ensemble.decompose(f.to_numpy()[:, None], lesson["truth"]) for _, f in rounds]
    )
    assert (np.diff(terms[:, 0]) < 0).all()
    assert (np.diff(terms[:, 1]) > 0).all()
    members = experiments.repeat(lesson["weighted_members"], 12, FRESH).groupby(level=[1, 2])
    terms = {
        case: ensemble.decompose(f.to_numpy().reshape(12, -1, f.shape[1]), lesson["truth"])
        for case, f in members
    }
    one, four = (terms[k, "equal"] - terms[k, "stacked"] for k in ["one careless", "four careless"])
    assert one["variance"] > 5 * abs(one["covariance"])
    assert four["covariance"] > four["variance"]


def test_a_new_model_helps_only_if_it_knows_something():
    gains = trial("part2_1", "both_worlds", 20)
    assert mostly(
        gains["informative", "linear, new domain"] > 10 * gains["informative", "101st tree"].abs()
    )
    assert above_zero(-gains["useless", "linear, new domain"])


def test_randomness_lowers_the_covariance_of_trees():
    lesson = definitions("part2_1", "(points, _, truth)")
    ways = experiments.repeat(lesson["three_forests"], 8, FRESH).groupby(level=1, sort=False)
    shared = [
        ensemble.decompose(f.to_numpy().reshape(8, 32, -1), lesson["truth"])["covariance"]
        for _, f in ways
    ]
    assert shared[0] > 2 * shared[1] > 4 * shared[2]


def test_only_the_unpurged_folds_find_skill_in_noise():
    ic = stacking("skill_in_noise", 6)
    assert ic["no purge"].mean(axis=None) > 0.1 > 3 * abs(ic["purged"].mean(axis=None))


def test_the_advice_on_the_meta_learner():
    ic = stacking("three_tops", 8)
    assert mostly(ic["with neighbours", "out of fold"] > 1.5 * ic["with neighbours", "in sample"])
    assert not above_zero(ic["experts only", "out of fold"] - ic["experts only", "plain average"])
    lead = definitions("part2_2", "DOMAINS", "(world, past, future)")["trees_less_linear"]
    assert above_zero(-experiments.repeat(lead, 10, FRESH))
    assert above_zero(experiments.repeat(lambda seed: lead(seed, 0.4), 10, FRESH))


def test_unlike_learners_share_less_luck_and_unlike_features_none():
    said = trial("part2_2b", "seven_learners", 16, "points")
    alike = (said - said.groupby(level=1).transform("mean")).corr()
    assert alike.loc["forest", "second forest"] > 1.4 * alike.loc["forest", "linear"] > 0.3
    assert abs(alike.iloc[-1, -2]) < 0.1


def test_experts_are_level_with_generalists_until_there_is_an_interaction():
    lesson = definitions("part2_2b", "DOMAINS", "all_six")
    worlds = {"one domain": {"volatility": 0.15}, "additive": lesson["all_six"]}
    worlds["interaction"] = lesson["all_six"] | {"interaction": 0.4}
    teams = {k: partial(lesson["three_teams"], sizes=sizes) for k, sizes in worlds.items()}
    ic = {k: experiments.repeat(team, 8, FRESH) for k, team in teams.items()}
    ic = pd.concat(ic, axis=1).swaplevel(axis=1)
    lead = ic["experts"] - ic["generalists"]
    assert lead[["one domain", "additive"]].mean().abs().max() < 0.01
    assert (lead["interaction"] < -0.04).all()
    assert (ic["generalists"] - ic["both"]).mean().max() < 0.015


def test_labels_lose_unless_the_truth_is_a_step():
    ic = trial("part2_2b", "labels_keep", 8, "DOMAINS").swaplevel(axis=1)
    lead = ic["probabilities"] - ic["labels"]
    assert above_zero(lead["six effects"])
    assert abs(lead["a step"].mean()) < 0.005


def test_netting_pays_most_for_unlike_signals():
    sharpe = trial("part2_3", "by_capital", 8, "costs")
    saved = sharpe.xs("netted", level=2, axis=1) - sharpe.xs("apart", level=2, axis=1)
    assert (saved[0.1] > saved[0.5]).all(axis=None)
    assert sharpe[0.1, 300, "netted"].mean() > 0 > sharpe[0.1, 300, "apart"].mean()
    assert sharpe[0.1, 300, "netted"].mean() > sharpe[0.1, 300, "offset"].mean() > 0


def test_a_blend_is_slower_than_its_members_only_if_they_share_the_slow_part():
    paces = trial("part2_3", "speeds", 4).mean().unstack()
    np.testing.assert_allclose(paces["net / gross"], paces["formula"], atol=0.01)
    busier = paces["netted"] / paces["apart"]
    assert busier["slow theme"] < 0.5 < 0.95 < busier["same speed"] < 1.05 < busier["fast theme"]


def test_the_gate_passes_a_strong_edge_and_no_more_than_one_noise_search_in_twenty():
    passed = trial("part2_4", "whole_line", 4).xs("passed", level=1)
    assert (passed["strong"].all(), passed["none"].any()) == (True, False)
    searches = trial("part2_4", "empty_searches", 100).join(trial("part2_4", "real_searches", 100))
    share = searches.mean().xs("gate", level=1)
    assert share.filter(like="noise").max() <= 0.05
    assert share["half have a Sharpe of 2"] < 0.5
    assert share["all have a Sharpe of 2"] < 0.2 < 0.9 < share["one trial has a Sharpe of 2"]
