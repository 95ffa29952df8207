"""XCS and UCS as scikit-learn classifiers."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from lcs_sweeps.estimators import UCSClassifier, XCSClassifier

pytestmark = pytest.mark.slow

each_class = pytest.mark.parametrize("cls", [UCSClassifier, XCSClassifier])
IRIS = load_iris(as_frame=True)
FLOWERS, SPECIES = IRIS.data, IRIS.target_names[IRIS.target]


@each_class
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_it_passes_the_checks_of_scikit_learn(cls):
    assert {check["status"] for check in check_estimator(cls(episodes=3000))} <= {"passed", "skipped"}


@each_class
def test_it_is_tuned_in_a_pipeline(cls):
    pipeline = make_pipeline(SimpleImputer(), cls(random_state=0))
    search = GridSearchCV(pipeline, {f"{cls.__name__.lower()}__episodes": [1, 5000]}, cv=3).fit(FLOWERS, SPECIES)
    assert list(search.best_params_.values()) == [5000]
    assert search.best_score_ > 0.9


@each_class
def test_predicting_changes_nothing_and_a_pickle_predicts_the_same(cls):
    fitted = cls(episodes=2000, random_state=1).fit(FLOWERS, SPECIES)
    before = pickle.dumps(fitted)
    shares = fitted.predict_proba(FLOWERS * 1.1)
    assert pickle.dumps(fitted) == before
    assert (pickle.loads(before).predict_proba(FLOWERS * 1.1) == shares).all()


def test_the_seed_decides_the_rules():
    first, again, other = (UCSClassifier(episodes=500, random_state=seed).fit(FLOWERS, SPECIES) for seed in (1, 1, 2))
    assert first.rules().equals(again.rules())
    assert not first.rules().equals(other.rules())


def test_rules_name_the_columns_and_classes_and_compaction_leaves_few():
    whole, compact = (
        UCSClassifier(episodes=5000, compaction=switch, random_state=0).fit(FLOWERS, SPECIES)
        for switch in (False, True)
    )
    assert len(compact.rules()) < len(whole.rules()) / 5
    assert set(compact.rules()["class"]) == set(SPECIES)
    assert compact.rules()["condition"].str.contains("petal").any()
    assert compact.score(FLOWERS, SPECIES) > 0.95


@pytest.mark.parametrize("categorical", [["code"], [0], "code"])
def test_a_row_that_no_rule_matches_gets_the_training_shares(categorical):
    codes = pd.DataFrame({"code": [3, 5, 5, 9]})
    fitted = UCSClassifier(episodes=50, p_wildcard=0, mu=0, categorical=categorical, random_state=0)
    fitted.fit(codes, ["a", "b", "b", "b"])
    assert fitted.predict_proba(pd.DataFrame({"code": [3, 4, np.nan]})).tolist() == [[1, 0], [0.25, 0.75], [0.25, 0.75]]


@pytest.mark.parametrize("keywords", [{"categorical": ["colour"]}, {"beta": 2}, {"episodes": 0}])
def test_a_bad_parameter_is_named_when_fitting(keywords):
    with pytest.raises(ValueError, match=next(iter(keywords))):
        UCSClassifier(**keywords).fit(FLOWERS, SPECIES)
