"""A web server calls one model from many threads, and the components keep caches."""

import gc
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest

from medaug_core import Context, augment_texts, extract_texts, find_terms, fit
from medaug_core.testing.samples import DOCUMENTS


def predictor():
    model = fit(DOCUMENTS, "linear", recipes="ancestors")
    return lambda texts: model.probabilities(texts).tolist()


@pytest.fixture
def restless():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


@pytest.mark.parametrize(
    "make", [lambda: augment_texts, lambda: extract_texts, lambda: find_terms, predictor]
)
def test_threads_get_what_one_thread_gets(make, restless):
    pytest.importorskip("medaug_models")
    names = [concept.name for concept in islice(Context().lexicon.concepts(), 0, 20_000, 10)]
    batches = [[f"She has {name.lower()}." for name in names[start::50]] for start in range(50)]
    function, thresholds = make(), gc.get_threshold()
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(function, batches)) == list(map(function, batches))
    assert gc.get_threshold() == thresholds
