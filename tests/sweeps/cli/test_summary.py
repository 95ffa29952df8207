import itertools

from support.frames import learning


def test_an_unfinished_folder_is_summarized_by_any_metric_for_a_selection(folder, lcs):
    for env, tau in itertools.product(["woods1", "woods7"], [0, 0.1]):
        folder.add([learning(3 - tau), learning(5 - tau)], planned=5, env=env, tau=tau)
    folder.load()
    done = lcs("summary", folder.path, "--metric", "steps@150", "--select", "env=woods7")
    rows = [line.split() for line in done.out.splitlines() if line.startswith("woods")]
    assert (done.status, [row[:4] for row in rows]) == (
        0,
        [["woods7", "0.1", "2", "7.80"], ["woods7", "0", "2", "8.00"]],
    )
    assert lcs("summary", folder.path, "--metric", "stesp@150").status == 2
