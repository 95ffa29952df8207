import pytest

from support.sweeps import write


def test_show_reads_a_map_with_the_symbols_given(lcs):
    write("m.txt", "TOOFT")
    assert "env.symbols.empty=O" in lcs("show", "m.txt").err
    assert "O..FO" in lcs("show", "m.txt", "env.symbols.empty=O").out
    assert "env.symbols has the unknown kind" in lcs("show", "m.txt", "env.symbols.open=O").err


@pytest.mark.slow
def test_show_gives_the_best_policy_without_memory_on_request(lcs):
    assert "without memory" not in lcs("show", "woods7").out
    shown = lcs("show", "woods7", "--memoryless").out
    assert "3.0536 steps" in shown
    assert "without memory: 3.1029 steps on average. This is a proven optimum" in shown
    assert "only for a map" in lcs("show", "multiplexer", "--memoryless").err


@pytest.mark.parametrize("what", ["xcs", "algorithm=xcs"])
def test_showing_an_algorithm_points_to_the_list(lcs, what):
    done = lcs("show", what)
    assert (done.status, "`lcs list xcs`" in done.err) == (2, True)


def test_show_takes_a_name_or_a_file(lcs):
    assert "1.6875" in lcs("show", "woods1").out
    assert "1.6875" not in lcs("show", "woods1", "env.slip=0.5").out
    assert lcs("show", write("ring.txt", "F..\n...\n...")).status == 0
    assert "11 bits" in lcs("show", "env=multiplexer", "env.bits=11").out
    assert "did you mean 'woods1'" in lcs("show", "wods1").err
    done = lcs("show", write("bad.txt", "F..\n.?.\n..."))
    assert (done.status, "bad.txt, line 2, column 2" in done.err) == (2, True)


def test_a_table_that_is_shown_as_a_map_gets_the_command_that_shows_it(lcs):
    write("t.csv", "size,kind\n" + "".join(f"{n % 7 + 2},{'ab'[n % 2]}\n" for n in range(30)))
    command = lcs("show", "t.csv").err.rpartition(": lcs ")[2].replace("COLUMN", "kind")
    assert lcs(*command.split()).status == 0
