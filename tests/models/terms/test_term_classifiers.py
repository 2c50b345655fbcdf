from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from medaug_core import Context, Document, InputError, Settings
from medaug_core.classify import fit, load_model, save_model
from medaug_core.study import read_study
from medaug_core.terms import TermFinder
from medaug_models.terms.linear import BUNDLED
from medaug_models.terms.subwords import subword_rows

ROOTS = ["".join(letters) for letters in product("bdklmprt", "aeou", "nl")]
ENDINGS = {"itis": "medical", "oma": "medical", "ship": "general", "ful": "general"}
WORDS = [Document(root + ending, label) for root in ROOTS for ending, label in ENDINGS.items()]
UNSEEN = ["zevitis", "Zevoma", "zevship", "zevful"]
QUICK = {"epochs": 12, "batch_size": 32, "learning_rate": 0.02, "dropout": 0.1}
NETWORKS = ["term-cnn", "term-transformer"]


def write_vectors(path, sign=1):
    """Vectors that give the label away, for unseen words too."""
    labelled = [(each.text, each.label) for each in WORDS] + list(zip(UNSEEN, ENDINGS.values(), strict=True))
    path.write_text(
        "".join(f"{word.lower()} {sign * (2 * (label == 'medical') - 1)} 0.5\n" for word, label in labelled)
    )
    return Context(Settings(options={"vectors": {"path": path}}))


@pytest.mark.parametrize("name", NETWORKS)
@pytest.mark.parametrize(
    "inputs",
    [
        {},
        {"characters": "one-hot", "subwords": False},
        {"characters": "none", "subwords": False, "embeddings": ["vectors"]},
        {"characters": "one-hot", "subwords": False, "embeddings": ["vectors"]},
    ],
)
def test_each_input_labels_unseen_words_before_and_after_saving(name, inputs, tmp_path):
    model = fit(WORDS, name, options=QUICK | inputs, context=write_vectors(tmp_path / "vectors.txt"))
    assert model.predict(UNSEEN) == list(ENDINGS.values())
    save_model(model, tmp_path / "model")
    odd = [*UNSEEN, "", " ", "two words", "é😀", "x" * 5000, "a " * 300]
    one_by_one = np.concatenate([model.probabilities([text]) for text in odd])
    assert load_model(tmp_path / "model").probabilities(odd) == pytest.approx(one_by_one, abs=1e-5)


@pytest.mark.parametrize("name", NETWORKS)
def test_the_seed_decides_the_model(name):
    first, again, other = (
        fit(WORDS, name, options={"epochs": 1}, seed=seed).probabilities(UNSEEN) for seed in (1, 1, 2)
    )
    assert (first == again).all()
    assert (first != other).any()


def test_a_model_refuses_other_vectors(tmp_path):
    context = write_vectors(tmp_path / "vectors.txt")
    save_model(
        fit(WORDS, "term-cnn", options={"epochs": 1, "embeddings": ["vectors"]}, context=context),
        tmp_path / "m",
    )
    write_vectors(tmp_path / "other.txt", sign=-1)
    with pytest.raises(InputError, match="other vectors"):
        load_model(tmp_path / "m", {"vectors": {"path": tmp_path / "other.txt"}})


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("term-cnn", {"characters": "none", "subwords": False}, "needs an input"),
        ("term-cnn", {"embeddings": ["word2vec"]}, "pretrained"),
        ("term-transformer", {"units": 30}, "multiple of 4"),
    ],
)
def test_options_that_cannot_work_are_refused(name, options, message):
    with pytest.raises(InputError, match=message):
        fit(WORDS, name, options=options)


def test_the_linear_model_takes_more_than_two_labels(tmp_path):
    model = fit([Document(root + ending, ending) for root in ROOTS for ending in ENDINGS], "term-linear")
    save_model(model, tmp_path / "model")
    assert load_model(tmp_path / "model").predict(UNSEEN) == list(ENDINGS)
    assert model.classifier.probabilities([]).shape == (0, 4)
    with pytest.raises(InputError, match="no label 'medical'"):
        TermFinder(tmp_path / "model")


def test_a_damaged_linear_model_is_reported(tmp_path):
    save_model(fit([Document("edema", "medical"), Document("table", "general")], "term-linear"), tmp_path)
    (path,) = (tmp_path / "classifier").iterdir()
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(InputError, match="damaged"):
        load_model(tmp_path)


def test_the_finder_takes_the_users_model(tmp_path):
    flipped = [Document(each.text, "general" if each.label == "medical" else "Medical") for each in WORDS]
    save_model(fit(flipped, "term-linear"), tmp_path / "model")
    finder = TermFinder(tmp_path / "model")
    finder.explainer.dictionary = None
    assert [[term.text for term in terms] for terms in finder(["zevitis", "zevship"])] == [[], ["zevship"]]


def test_the_bundled_model_is_small():
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) < 1_000_000


def test_the_hash_never_changes():
    assert subword_rows(["ab"], 18)[0].tolist() == [72702, 191997, 50693, 43078, 71383, 206371]


@given(st.lists(st.text(max_size=8), max_size=5))
def test_a_words_subwords_do_not_depend_on_its_neighbours(words):
    rows, counts = subword_rows(words, 18)
    alone = [subword_rows([word], 18)[0].tolist() for word in words]
    assert rows.tolist() == [row for own in alone for row in own]
    assert counts.tolist() == list(map(len, alone))


@pytest.mark.parametrize("name", ["study.toml", "stand-ins.toml"])
def test_the_papers_study_has_eight_models_with_published_figures(name):
    study = read_study(Path(__file__).parents[3] / "examples" / "paper2" / name)
    assert len(study.classifiers) == 8
    assert study.published["macro_f1"].keys() == study.classifiers.keys()
    for learner in study.classifiers.values():
        Context(Settings(options=study.options)).options(learner.use, **learner.own)
