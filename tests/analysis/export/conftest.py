import pytest


@pytest.fixture
def suite(folder):
    for env in ("woods1", "a_b&c"):
        folder.add([3, 4, 5, 4], env=env, cells="woods1")
        folder.add([4, 3, 6, 4], env=env, cells="woods1", option="zcs_qbb", credit="qbb")
        folder.add([13, 15, 14, 14], env=env, cells="woods1", algorithm="q_learning")
    folder.add([2, 2, 2, None], algorithm="random")
    return folder.load()
