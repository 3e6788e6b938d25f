import pytest
from hypothesis import settings

import spacy_qgen

pytest.register_assert_rewrite("support")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=200)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def default_nlp():
    """The real default models, with whichever entity source is installed."""
    return spacy_qgen.load(n=3)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """Where models are converted to, for this test alone."""
    monkeypatch.setattr("huggingface_hub.utils._cache_assets.HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path / "assets"))
    return tmp_path / "assets"
