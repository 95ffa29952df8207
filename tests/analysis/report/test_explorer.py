import pytest

from lcs_analysis.report import explorer as module
from lcs_analysis.report.figure_choice import FigureChoice
from lcs_analysis.report.names import Names
from lcs_analysis.report.sections import analyses


def test_every_configuration_has_its_main_curve_and_a_colour(folder, monkeypatch):
    monkeypatch.setattr(module, "_LINES_OF_OTHER_CURVES", 2)
    monkeypatch.setattr(module, "_POINTS_IN_ALL", 100)
    for level in range(30):
        curves = {"steps": [level + 150 - point for point in range(150)], "size": [1, 2]}
        folder.add([{"final_steps": 2 + level, "curves": curves}], tau=level / 100)
    results = folder.load()
    (analysis,) = analyses(results, {}, None, Names(results.configs, None))
    data = module.explorer(analysis, FigureChoice(analysis))
    steps, size = (curve["lines"] for curve in data["curves"])
    assert [line["row"] for line in steps] == list(range(30))
    for level, line in enumerate(steps):
        assert len(line["x"]) == (100 if data["names"][level] in data["chosen"] else 20)
        assert (line["x"][0], line["x"][-1]) == (50, 7500)
        assert line["mean"] == pytest.approx([level + 151 - x / 50 for x in line["x"]])
    assert {data["names"][line["row"]] for line in size} == {"τ=0", "τ=0.01", *data["chosen"]}
    pens = module.pens({"τ=0.1": 1}, [data])
    assert pens[0][:2] == ("τ=0.1", "#D55E00")
    assert len({colour for _, colour, _ in pens}) == 30
