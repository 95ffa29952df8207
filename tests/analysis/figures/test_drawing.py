from lcs_analysis.figures.drawing import file_name


def test_file_names_keep_the_letters_of_any_script():
    assert file_name("迷路", "Лабиринт 2", "भूलभुलैया", "../a b") == "迷路-лабиринт_2-भूलभुलैया-_a_b"
    assert len(file_name("迷" * 99).encode()) == 30
