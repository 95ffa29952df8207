import pytest

from lcs_analysis.report import explorer as module
from lcs_analysis.report.analysis import Analysis


def test_every_configuration_has_its_main_curve_its_typed_name_and_a_colour(folder, monkeypatch):
    monkeypatch.setattr(module, "_LINES_OF_OTHER_CURVES", 2)
    monkeypatch.setattr(module, "_POINTS_IN_ALL", 100)
    for level in range(30):
        curves = {"steps": [level + 150 - point for point in range(150)], "size": [1, 2]}
        folder.add(
            [{"final_steps": 2 + level, "curves": curves}], tau=level / 100, option="zcs_memory" if level else "zcs"
        )
    data = module.explorer(Analysis(folder.load(), None, {})).data
    steps, size = (view["lines"] for view in data["views"][:2])
    assert ([line["row"] for line in steps], len(size)) == (list(range(30)), 3)
    for level, line in enumerate(steps):
        assert (len(line["x"]), line["x"][0], line["x"][-1]) == (20, 50, 7500)
        assert line["mean"] == pytest.approx([level + 151 - x / 50 for x in line["x"]])
    assert {each["title"]: each["values"][1] for each in data["settings"]} == {"τ": 0.01, "algorithm": "zcs_memory"}
    assert len({colour for _, colour, _ in data["pens"]}) == 30
