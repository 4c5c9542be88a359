import base64

import pytest

import firm


@pytest.fixture
def explorer():
    sliders = {"<b>slope</b>": [1, 2, 3], "level": [0, 5]}
    return firm.explore(lambda ax, a, b: ax.plot([b, a + b]), sliders, [2, 0], alt='a "line"')


def encoded(explorer, *values):
    return base64.b64encode(explorer.frame(*values)).decode()


def test_a_live_slider_redraws(explorer):
    slope, level, picture = explorer.widget().children
    assert encoded(explorer, 2, 0) in picture.value
    slope.value, level.value = 3, 5
    assert encoded(explorer, 3, 5) in picture.value
    assert encoded(explorer, 3, 5) != encoded(explorer, 2, 0)


def test_words_get_buttons_and_not_a_slider():
    size, world, _ = firm.explore(lambda *_: None, {"n": [1, 2], "w": ["a", "b"]}).widget().children
    assert [type(c).__name__ for c in (size, world)] == ["SelectionSlider", "RadioButtons"]


def test_labels_stay_text(explorer):
    assert 'alt="a &quot;line&quot;"' in explorer.widget().children[-1].value


def test_a_start_that_is_on_no_slider_is_refused():
    with pytest.raises(ValueError, match="start must hold one of the values"):
        firm.explore(print, {"a": [1, 2]}, start=[3])
