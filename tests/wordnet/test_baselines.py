from functools import cache

import pytest
import wordfreq
from hypothesis import given
from hypothesis import strategies as st

from medaug_core import Augmenter, Context, InputError, Settings, apply_edits
from medaug_wordnet.synonyms import all_synonyms

TEXT = "The doctor found a large mass in the left lung, and 12.5 mg of morphine eased the pain."


@cache
def eda(*operations, alpha=0.1, seed=0):
    options = {"alpha": alpha, "operations": operations} if operations else {"alpha": alpha}
    return Augmenter("eda", copies=5, seed=seed, context=Context(Settings(options={"eda": options})))


def copies_by(augmenter):
    (copies,) = augmenter([TEXT])
    assert copies
    return copies


def test_the_published_method_filters_nothing(with_vectors):
    context = with_vectors(
        {"il": (1, 0), "illinois": (1, 1), "cells": (0, 1), "cell": (1, 1), "cadre": (1, 0)}
    )
    ((copy,),) = Augmenter("synname-paper", context=context)(["IL 12 in the cells."])
    assert copy.text == "illinois 12 in the cell."


def test_eda_replaces_content_words_by_their_synonyms(wordnet):
    for copy in copies_by(eda("replace", alpha=0.2)):
        assert len(copy.edits) == 3
        for edit in copy.edits:
            names = {name.lower() for each in wordnet.open().synsets(edit.old) for name in each.lemma_names()}
            assert edit.new.replace(" ", "_") in names
            assert edit.old not in ("a", "in")


def test_eda_inserts_without_removing():
    for copy in copies_by(eda("insert")):
        assert [(edit.old, bool(edit.new.strip())) for edit in copy.edits] == [("", True)]


def test_eda_swaps_whole_tokens():
    for copy in copies_by(eda("swap")):
        first, second = copy.edits
        assert (first.old, first.new) == (second.new, second.old)
        assert "12.5" in copy.text


def test_eda_never_deletes_every_word():
    assert {len(copy.text.strip(" ,.").split()) for copy in copies_by(eda("delete", alpha=1))} == {1}


def test_eda_follows_its_seed():
    assert copies_by(eda()) == eda()(["Another note.", TEXT])[1] != copies_by(eda(seed=1))


@pytest.mark.parametrize("options", [{"alpha": 0}, {"operations": []}, {"operations": ["shuffle"]}])
def test_eda_refuses_bad_options(options):
    with pytest.raises(InputError, match=next(iter(options))):
        Context(Settings(options={"eda": options}))


@given(st.lists(st.one_of(st.sampled_from(TEXT.split()), st.text(max_size=3))).map(" ".join))
def test_eda_takes_any_text(text):
    assert all(apply_edits(text, copy.edits) == copy.text != text for copy in eda()([text])[0])


def test_the_cached_synonyms_are_nltks_for_any_inflection(wordnet):
    reader, synonyms = wordnet.open(), all_synonyms(wordnet)
    for word in [*wordfreq.top_n_list("en", 30_000)[::15], "geese", "carries", "firemen", "x-rays", "zorbs"]:
        names = {
            name.lower().replace("_", " ") for each in reader.synsets(word) for name in each.lemma_names()
        }
        assert synonyms(word) == sorted(names - {word})
