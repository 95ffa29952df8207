import pandas as pd

from lcs_analysis.report.tables import failures_table


def test_a_long_traceback_does_not_crowd_out_its_message():
    error = "KeyError: 7" + "".join(f'\n  File "a.py", line {line}, in f\n    f()' for line in range(99))
    failed = pd.DataFrame({"config_id": ["a"], "seed": [0], "error": [error]})
    assert failures_table(failed, pd.Series({"a": "zcs"})).columns[1].texts == [
        'KeyError: 7\n  File "a.py", line 98, in f'
    ]
