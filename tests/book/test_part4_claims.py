"""The directional claims in Part IV, by the lessons' own functions, on fresh seeds."""

import re

import numpy as np
import pytest
from lessons import FRESH, ROOT, above_zero, definitions

from firm import experiments

GIVEN = ["(IC, N)", "SHARES", "(SIZES, RISKS)", "FREE", "RULES", "PHI", "(SHARES, SIZES)", "terms"]


def trial(lesson, name, draws):
    return experiments.repeat(definitions(lesson, *GIVEN)[name], draws, FRESH)


def test_the_law_holds_and_sizing_by_alpha_is_worst():
    ir = trial("part4_1", "three_sizings", 200)
    assert ir["score / volatility"].mean() == pytest.approx(0.05 * 2400**0.5, abs=0.07)
    assert above_zero(ir["score / volatility"] - ir["score"])
    assert above_zero(ir["score"] - ir["alpha"])


def test_the_transfer_coefficient_predicts_what_a_constraint_costs():
    funds = trial("part4_1", "three_funds", 16)
    assert (
        funds["IR"].mean() / funds["IR", "free", 1].mean() - funds["TC"].mean()
    ).abs().max() < 0.07
    assert (np.diff(funds["TC", "long-only"], axis=1) < 0).all()


def test_one_score_beats_two_sleeves_most_when_bold_and_opposed():
    lead = trial("part4_1", "sleeves_or_blend", 10)
    assert above_zero(lead["tracking error 4%", "c = 0"])
    assert lead.mean().idxmax() == ("tracking error 4%", "c = -0.5")


def test_the_sharpe_ratio_is_the_icir_and_prefers_the_weak_signal():
    found = trial("part4_2", "measure", 16)
    assert above_zero(found["weak", "Sharpe ratio"] - found["strong", "Sharpe ratio"])
    assert above_zero(found["strong", "mean IC"] - found["weak", "mean IC"])
    assert np.allclose(found["strong", "Sharpe ratio"], found["strong", "ICIR, annual"], atol=0.1)


def test_breadth_has_a_ceiling():
    sharpe = trial("part4_2", "by_breadth", 30).mean()
    for s, names in [(0, 3200), (0.04, 200), (0.1, 3200)]:
        assert sharpe[s, names] == pytest.approx(0.04 * (12 / (1 / names + s**2)) ** 0.5, rel=0.12)


def test_factor_risk_parts_the_two_judges():
    found = trial("part4_2", "both_judges", 24)
    risky, short = found["risky", "Sharpe"], found["risky, 24 months", "Sharpe"]
    assert found["risky", "IC"].mean().drop("unshrunk").idxmin() == "max_icir"
    assert risky.mean().idxmax() == "max_icir"
    assert above_zero(risky["equal"] - risky["ic"])
    assert above_zero(short["equal"] - short["max_icir"])
    assert above_zero(found["calm", "Sharpe", "ic"] - found["calm", "Sharpe", "max_icir"])


def test_a_blends_half_life_is_not_the_mean_of_its_parts():
    blend = trial("part4_3", "decay", 16)["equal blend"]
    assert above_zero(blend[0] / 2 - blend[6])


def test_size_moves_the_best_mix_and_slowing_down_does_more():
    by_mix = definitions("part4_3", *GIVEN)["by_mix"]
    full, slow = (experiments.repeat(lambda s, r=r: by_mix(s, r), 48, FRESH) for r in (1, 0.25))
    assert full["$10m"].mean().idxmax() >= 0.4 > 0.2 >= full["$1bn"].mean().idxmax()
    assert above_zero(slow["$1bn", 0.5] - full["$1bn"].max(axis=1))
    assert above_zero(slow["$1bn", 0.3] - slow["$1bn", 0.5])


def test_net_slows_down_as_the_fund_grows():
    found = trial("part4_3", "three_sizes", 16)
    assert above_zero(found["1bn", "its gain"])
    assert abs(found["10m", "its gain"].mean()) < 0.05
    for what in ["its rate", "its weight on the fast signal"]:
        assert above_zero(found["10m", what] - found["1bn", what])


def test_the_readme_quotes_the_record():
    record, readme = ((ROOT / path).read_text() for path in ["docs/net.md", "README.md"])
    ratio, low, high = re.search(r"sight of it .*?\| (\S+) \((\S+) to (\S+)\)", record).groups()
    real = re.search(r"\| Real prices .*?\) +\| (\S+)", record)[1]
    quoted = (
        f"{ratio} of the safest one's (90% range {low} to {high}). On two real panels it is {real}"
    )
    assert quoted in " ".join(readme.split())
