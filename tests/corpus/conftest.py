from pathlib import Path

import pytest
from support import annotator, write_jsonl


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    """Writes rows whose ids are their years. Cloze items need no model, so any process can ask them."""
    monkeypatch.chdir(tmp_path)
    annotator().to_disk("ruler")

    def corpus(size):
        rows = [
            {"id": year, "text": f"Mara Quill built the dam in {year}.", "answers": [str(year)]}
            for year in range(1000, 1000 + size)
        ]
        write_jsonl(Path("in.jsonl"), rows)
        return rows

    return corpus
