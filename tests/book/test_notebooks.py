"""What nbval does not check: that notebooks were run at all, and that their prose agrees."""

import re

from lessons import ROOT, cells, each_lesson

import firm

# Given and hand-worked numbers are written as mathematics or code. Any other decimal or percentage
# is a measurement, unless it is a section number or a convention like "95% interval".
NOT_MEASURED = re.compile(
    r"\$\$.*?\$\$|\$.*?\$|```.*?```|`.*?`|\]\(.*?\)|\b1[45]\.\d+|\d+% (?:range|interval|level)",
    re.DOTALL,
)
NUMBER = re.compile(r"\d+\.\d+%?|\d+%")


def unsupported(prose, printed):
    return set(NUMBER.findall(NOT_MEASURED.sub(" ", prose))) - set(NUMBER.findall(printed))


def printed(path):
    outputs = [output for cell in cells(path, "code") for output in cell.outputs]
    return "\n".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)


def is_written(cell):
    """The numbers in generated cells are computed, and test_worksheets finds any that are stale."""
    return "generated" not in cell.metadata.get("tags", [])


def test_a_stale_number_is_noticed():
    prose = "In 14.2 the IC is 0.065 in 40% of draws, with $c = 0.5$ and a 95% interval."
    assert unsupported(prose, "0.0651 in 40%") == {"0.065"}


@each_lesson
def test_measured_numbers_in_the_text_were_printed(path):
    prose = "\n".join(cell.source for cell in cells(path, "markdown") if is_written(cell))
    assert unsupported(prose, printed(path)) == set()


@each_lesson
def test_was_run_from_top_to_bottom_without_complaint(path):
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"


@each_lesson
def test_every_figure_has_alt_text(path):
    for cell in cells(path, "code"):
        if any("image/png" in output.get("data", {}) for output in cell.outputs):
            assert len(cell.metadata["mystnb"]["image"]["alt"]) > 30


@each_lesson
def test_an_agreement_check_agrees(path):
    assert not re.search(r"(agrees|same ICs|same weights):\s+False", printed(path))


@each_lesson
def test_no_result_is_a_raw_series(path):
    assert "dtype:" not in printed(path)


@each_lesson
def test_is_plain_markdown(path):
    for cell in cells(path, "markdown"):
        assert not re.search(r"```\{|:::|\{\w+\}`", cell.source), "only the book renders MyST"


@each_lesson
def test_is_in_the_book(path):
    assert f"notebooks/{path.stem}\n" in (ROOT / "_toc.yml").read_text()


@each_lesson
def test_the_syllabus_gives_the_lessons_own_time(path):
    about = re.search(r"\*About (\w+) (minutes|hours)", cells(path, "markdown")[0].source)
    minutes = about[1] if about[2] == "minutes" else 60 * {"two": 2, "four": 4}[about[1]]
    assert re.search(rf"{path.name}\) \|.*\| {minutes} \|", (ROOT / "index.md").read_text())


def test_the_table_of_rules_has_every_rule():
    listed = re.findall(r'^\| `"(\w+)"`', (ROOT / "docs/interface.md").read_text(), re.M)
    assert sorted(listed) == sorted(firm.rules.WITH_COSTS)
