import pytest

from lcs_analysis import figures, summarize
from lcs_analysis.figures import text

CURVE = {"curves": {"steps": [9, 3]}}


def test_a_label_is_never_cut_within_a_number():
    label = "beta=0.123, gamma=0.45678, tau=0.00123, rho=0.98765, phi=1.25"
    for length in range(20, len(label)):
        head, tail = text.clip(label, length).split("…")
        assert not (head[-1] in "0123456789." and label[len(head)] in "0123456789.")
        assert not (tail[0] in "0123456789." and label[-len(tail) - 1] in "0123456789.")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["迷路", "λαβύρινθος", "\U00016a40"])
def test_a_name_is_drawn_in_a_font_that_has_it_or_as_its_codes(folder, tmp_path, name):
    folder.add([{"final_steps": 3} | CURVE], env=name, cells="woods1")
    results = folder.load()
    figure = figures.plot_curves(results.mean_curves(), summarize(results))
    figures.save(figure, tmp_path / "curves.pdf")
    assert figure.axes[0].get_title() in (name, "".join(f"[U+{ord(letter):04X}]" for letter in name))
