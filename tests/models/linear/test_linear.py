import subprocess
import sys
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

from medaug_core import Context, Document, InputError
from medaug_core.corpus import k_folds
from medaug_models.linear.tuning import _HeldOutLoss

WORDS = [f"{first}{second}ic" for first in ("card", "pulm", "neur", "derm") for second in "aeioulmnrst"]


def documents(count, seed=0, classes=3, signal=0.25):
    """Each word comes from its class's own quarter of `WORDS` with the chance `signal`."""
    random = Random(seed)

    def text(label):
        own = WORDS[11 * label : 11 * label + 11]
        return " ".join(random.choice(own if random.random() < signal else WORDS) for _ in range(12))

    return [Document(text(row % classes), f"class {row % classes}", str(row)) for row in range(count)]


def fitted(train, context=None, **options):
    classifier = (context or Context()).classifier("linear", **options)
    classifier.fit(train, [], seed=0)
    return classifier


def accuracy(classifier, test):
    predicted = np.take(classifier.labels, classifier.probabilities(test).argmax(axis=1))
    return np.mean(predicted == [each.label for each in test])


@pytest.fixture(scope="module")
def classifier():
    return fitted(documents(90))


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("signal", [0, 0.25])
def test_confidence_matches_accuracy(classes, signal):
    classifier, test = fitted(documents(400, 0, classes, signal)), documents(2000, 1, classes, signal)
    assert classifier.probabilities(test).max(axis=1).mean() == pytest.approx(
        accuracy(classifier, test), abs=0.06
    )
    assert (accuracy(classifier, test) > 1 / classes + 0.2) == bool(signal)


def test_calibration_is_not_fooled_by_a_patients_repeated_notes():
    classifier = fitted([each for each in documents(100, classes=2, signal=0) for _ in range(4)])
    assert classifier.probabilities(documents(500, seed=1, signal=0)).max(axis=1).mean() < 0.65


@given(st.lists(st.text(max_size=40) | st.sampled_from(WORDS), min_size=1, max_size=5))
def test_any_text_gets_probabilities_that_ignore_its_batch(classifier, texts):
    together = classifier.probabilities(list(map(Document, texts)))
    assert together.sum(axis=1) == pytest.approx(1)
    assert together[-1] == pytest.approx(classifier.probabilities([Document(texts[-1])])[0], abs=1e-6)


def test_tuning_raises_the_kind_that_helps_and_lowers_the_one_that_does_not():
    random = Random(0)

    def features(label):
        useful = [
            f"useful/{label if random.random() < 0.3 else 'any'} {random.randrange(8)}" for _ in range(4)
        ]
        return dict.fromkeys(useful + [f"noise/{random.randrange(200)}" for _ in range(8)], 1.0)

    train = [evolve(each, features=features(each.label)) for each in documents(150, signal=0)]
    before, after = fitted(train).weights, fitted(train, tune=True).weights
    assert before["useful"] < before["noise"]
    assert after["useful"] > after["noise"]
    assert after["words"] < before["words"]


def test_the_tuning_gradient_is_right():
    train = documents(20)
    blocks = np.random.default_rng(0).normal(size=(2, 20, 5)) / 3
    loss = _HeldOutLoss(blocks @ blocks.transpose(0, 2, 1), train, k_folds(train, 3, 0), np.array([1, 0.3]))
    point = np.array([0.2, -0.4, 0.1])
    assert loss(point)[1] == pytest.approx(
        optimize.approx_fprime(point, lambda at: loss(at)[0], 2e-3), abs=0.02
    )


def test_a_concept_of_one_patient_is_not_kept(tmp_path):
    train = [evolve(each, features={"disorder/common": 1.0}) for each in documents(30)]
    train += [evolve(train[0], features={"disorder/unique": 1.0})] * 2
    fitted(train).save(tmp_path)
    assert "disorder/common" in (tmp_path / "linear.json").read_text()
    assert "disorder/unique" not in (tmp_path / "linear.json").read_text()


def test_an_encoder_adds_its_vectors_once_and_travels_with_the_model(tmp_path, monkeypatch):
    encoded, opened = [], []

    def vectors(texts):
        encoded.extend(texts)
        return np.eye(3, dtype=np.float32)[[text.count("!") for text in texts]]

    def embedding(self, name, model):
        opened.append(model)
        return SimpleNamespace(vectors=vectors, save=lambda folder: None)

    def marked(seed):
        return [
            evolve(each, text=each.text + "!" * int(each.label[-1])) for each in documents(60, seed, signal=0)
        ]

    monkeypatch.setattr(Context, "embedding", embedding)
    context = Context()
    for tune in (False, True):
        classifier = fitted(marked(0), context, encoder="some/model", tune=tune)
    classifier.save(tmp_path)
    assert len(encoded) == 60
    loaded = Context().classifier("linear", encoder="some/model")
    loaded.load(tmp_path)
    assert accuracy(loaded, marked(1)) == 1
    assert opened == ["some/model", str(tmp_path / "encoder")]


def test_bad_options_are_refused():
    with pytest.raises(InputError, match="must be > 0"):
        Context().classifier("linear", c=0)


def test_it_needs_no_torch_and_predicts_without_scikit_learn(classifier, tmp_path):
    classifier.save(tmp_path)
    script = """
import pathlib, sys
from medaug_core import Context, Document
linear = Context().classifier("linear", tune=True)
linear.load(pathlib.Path(sys.argv[1]))
linear.probabilities([Document("cardaic")])
assert "sklearn" not in sys.modules
linear.fit([Document(f"{word} pain", word) for word in ("chest", "back") * 5], [], 0)
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)


@pytest.mark.parametrize(("enough", "held_out"), [(10_000, 90), (40, 60), (30, 30)])
def test_a_large_corpus_is_calibrated_on_fewer_folds(monkeypatch, enough, held_out):
    monkeypatch.setattr("medaug_models.linear.classifier._ENOUGH_HELD_OUT", enough)
    linear = Context().classifier("linear")
    linear.fit(documents(90), [], seed=0)
    assert len(set(linear.held_out[0])) == held_out
