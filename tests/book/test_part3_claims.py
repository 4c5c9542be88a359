"""The directional claims in Part III, by the lessons' own functions, on fresh seeds."""

import re

from lessons import FRESH, ROOT, above_zero, definitions

from firm import experiments


def trial(lesson, name, draws):
    return experiments.repeat(definitions(lesson, "GRID", "E")[name], draws, FRESH)


def test_one_vote_a_theme_helps_unless_the_large_family_is_best():
    gain = trial("part3_1", "by_theme", 8).xs("one vote a theme", level=1, axis=1)
    assert above_zero(gain["themes alike"])
    assert above_zero(-gain["favourite is best"])


def test_bayes_keeps_the_gain_of_ridge_without_its_loss():
    gain = trial("part3_1", "toward_what", 16)
    assert above_zero(gain["stable", "bayes"])
    assert above_zero(gain["identical", "bayes"] - gain["identical", "ridge"])


def test_spike_and_slab_wins_only_where_few_signals_are_good():
    ic = trial("part3_1", "few_or_many", 16)
    assert above_zero(ic["one good", "spike and slab"] - ic["one good", "lasso"])
    assert above_zero(ic["all slightly good", "equal"] - ic["all slightly good", "spike and slab"])


def test_only_the_forecast_earns_nothing_from_a_coin_toss():
    gain = trial("part3_1b", "three_backtests", 8)
    assert gain["forecast", 2].abs().max() < 1e-12
    assert above_zero(gain["forecast", 24] - gain["forecast", 3])
    for leaky in ["filtered", "smoothed"]:
        assert (gain[leaky] > gain["forecast"]).all(axis=None)


def test_only_long_regimes_pay():
    gain = trial("part3_1b", "by_regime", 8)
    assert above_zero(gain["24-month regimes", "regime"] - gain["24-month regimes", "fast ewic"])
    assert not above_zero(gain["3-month regimes", "regime"])
    assert abs((gain["stable", "regime"] - gain["stable", "ewic"]).mean()) < 0.004


def test_the_home_made_filter_gains_in_both_worlds_and_is_cheap_where_signals_are_alike():
    gain = trial("part3_1c", "three_worlds", 8).xs("home-made", level=1, axis=1)
    assert above_zero(gain["stable"])
    assert above_zero(gain["drifting"])
    assert gain["identical"].mean() > -0.001


def test_the_adaptive_rule_has_the_smallest_worst_case():
    worlds = definitions("part3_1c", "known", "new", "worlds")["worlds"]
    ic = experiments.contest(FRESH, 6, worlds=worlds).groupby(["world", "history"]).mean()
    assert experiments.shortfall(ic).max().idxmin() == "adaptive"


def test_a_specialist_with_the_right_model_is_a_little_ahead():
    gain = trial("part3_1c", "against_a_specialist", 12)
    assert above_zero(gain["regime"] - gain["adaptive"])
    assert above_zero(gain["adaptive"] - gain["regime"] / 2)


def test_the_headline_is_the_records():
    record, readme, lesson = (
        " ".join((ROOT / path).read_text(encoding="utf-8").split())
        for path in ["docs/adaptive.md", "README.md", "notebooks/part3_1c_learning_the_prior.ipynb"]
    )
    row = r"Written afterwards \| (\S+) \| (\S+) \S+ \| (\S+) \((.*?)\)"
    own, rival, ratio, spread = re.search(row, record).groups()
    assert f"is {ratio} of the safest rival's (90% range {spread})" in readme
    assert f"${float(own) / 1000:.4f}$, against ${float(rival) / 1000:.4f}$" in lesson
    assert f"a ratio of ${ratio}$" in lesson
