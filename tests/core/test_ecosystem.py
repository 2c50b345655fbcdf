"""pandas, datasets, scikit-learn, imbalanced-learn and notebooks. The texts are model-written."""

import pickle
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from medaug_core import InputError, augment_table, augment_texts, extract_table
from medaug_core.augment.balance import Balancer
from medaug_core.testing.samples import DOCUMENTS

TEXTS = ["He had a heart attack.", "All is well.", None]
X, Y = [each.text for each in DOCUMENTS], [each.label for each in DOCUMENTS]


def test_a_frame_keeps_its_columns_and_types():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"text": TEXTS, "age": pandas.array([70, None, 9], "Int64")}, index=[5, 5, 3])
    result = augment_table(frame)
    assert result["text"].tolist()[:3] == [TEXTS[0], "He had a myocardial infarction.", TEXTS[1]]
    assert result["source_row"].tolist() == [0, 0, 1, 2]
    assert result["age"].dtype == "Int64"
    assert pandas.isna(result["text"][3])
    assert [len(each) for each in extract_table(frame)["mentions"]] == [1, 0, 0]
    assert list(frame) == ["text", "age"]


def test_both_work_in_dataset_map():
    datasets = pytest.importorskip("datasets")
    dataset = datasets.Dataset.from_dict({"text": TEXTS * 2, "label": list(range(6))})
    augmented = dataset.map(augment_table, batched=True, batch_size=3, with_indices=True)
    assert list(augmented["label"]) == list(augmented["source_row"]) == [0, 0, 1, 2, 3, 3, 4, 5]
    assert augmented[1]["edits"][0]["new"] == "myocardial infarction"
    assert dataset.map(extract_table, batched=True)[0]["mentions"][0]["concept"] == "MESH:D009203"
    with pytest.raises(InputError, match="batched=True"):
        dataset.map(extract_table)


@pytest.mark.parametrize(
    ("table", "message"), [({"note": []}, "are: note"), ({"text": [], "edits": []}, "overwritten")]
)
def test_a_table_is_checked(table, message):
    with pytest.raises(InputError, match=message):
        augment_table(table)


def test_a_notebook_shows_the_edits_as_text():
    html = augment_texts(["<b>A nosebleed</b>, a nosebleed and a heart attack."])._repr_html_()
    assert "&lt;b&gt;A nosebleed&lt;/b&gt;, <span" in html
    assert ">an epistaxis</ins></span> and a <span" in html


def test_a_classifier_works_in_a_grid_search_with_the_users_own_labels():
    selection = pytest.importorskip("sklearn.model_selection")
    from medaug_core.estimators import TextClassifier

    numbers = [10 if label == "skin" else 2 for label in Y]
    search = selection.GridSearchCV(TextClassifier("linear"), {"recipes": [(), "ancestors"]}, cv=2).fit(
        X, numbers
    )
    assert search.predict(["She has eczema.", "He has angina."]).tolist() == [10, 2]
    assert search.predict_proba(["She has eczema."]).argmax() == list(search.classes_).index(10)


def test_a_sampler_in_a_pipeline_never_rewrites_test_rows():
    pipeline = pytest.importorskip("imblearn.pipeline")
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_validate
    from sklearn.preprocessing import FunctionTransformer

    from medaug_core.estimators import ConceptFeatures, RewriteSampler

    seen = []
    spy = FunctionTransformer(lambda texts: seen.append(list(texts)) or texts)
    steps = pipeline.make_pipeline(RewriteSampler(), spy, ConceptFeatures(), LogisticRegression())
    scores = cross_validate(steps, X, Y, cv=2, return_indices=True)
    assert min(scores["test_score"]) > 0.9
    for trained, tested, rows in zip(seen[::2], seen[1::2], scores["indices"]["test"], strict=True):
        assert tested == [X[row] for row in rows]
        assert len(trained) > len(X) - len(rows)
        assert not {copy.text for own in augment_texts(tested) for copy in own} & set(trained)


def test_balance_copies_only_the_rare_classes(medaug, tmp_path):
    rows = (
        ["common,She had a nosebleed."] * 4
        + ["rare,Had a heart attack and hypertension."] * 2
        + ["lone,Fine."]
    )
    (tmp_path / "in.csv").write_text("\n".join(["label,text", *rows]))
    result = medaug("augment", tmp_path / "in.csv", "-o", tmp_path / "out.csv", "--balance")
    labels = [line.partition(",")[0] for line in (tmp_path / "out.csv").read_text("utf-8").splitlines()[1:]]
    assert Counter(labels) == {"common": 4, "rare": 4, "lone": 1}
    assert "'lone' reached 1 of 4 rows" in result.stderr


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 30)), min_size=1, max_size=30))
def test_no_class_is_balanced_past_the_commonest(rows):
    labels = [label for label, _ in rows]
    balancer, sizes = Balancer(labels), Counter(labels)
    largest = max(sizes.values())
    for row, (label, available) in enumerate(rows):
        sizes[label] += len(balancer.keep(row, range(available)))
    assert max(sizes.values()) == largest
    assert set(balancer.shortfalls()) == {label for label, size in sizes.items() if size < largest}


def test_a_fitted_classifier_travels_between_processes():
    pytest.importorskip("medaug_models")
    from medaug_core.estimators import TextClassifier

    fitted = TextClassifier("linear", recipes="ancestors").fit(X, Y)
    expected = fitted.predict_proba(X).tolist()
    assert pickle.loads(pickle.dumps(fitted)).predict_proba(X).tolist() == expected
