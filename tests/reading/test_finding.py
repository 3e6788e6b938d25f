from pathlib import Path

import pytest
from quizzes import quiz

from spacy_qgen import QGenError, export
from spacy_qgen.reading.finding import find_files


@pytest.fixture
def tree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def tree(*files, **links):
        for name in files:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(name)
        for name, target in links.items():
            Path(name).symlink_to(target)

    return tree


def test_a_folder_is_walked_in_order_without_its_output(tmp_path):
    for name in ("b.md", "a/c.txt", "out.jsonl", "photo.png", ".git/x.txt", "~$a.docx"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    files, skipped = find_files([str(tmp_path)], tmp_path / "out.jsonl")
    assert (files, skipped) == (
        [str(tmp_path / "a/c.txt"), str(tmp_path / "b.md")],
        [f"Skipped 1 file(s) of no known format, such as {tmp_path / 'photo.png'}"],
    )


def test_links_are_followed_and_each_file_is_read_once_under_its_own_name(tree):
    links = {"d/a": "sub", "d/a.txt": "z.txt", "d/more": "../e", "d/sub/top": "..", "e/back": "../d"}
    tree("d/sub/b.txt", "d/z.txt", "e/c.txt", **links, **{"d/same": "../e"})
    assert find_files(["d"]) == (["d/more/c.txt", "d/sub/b.txt", "d/z.txt"], [])
    assert find_files(["d", "e", "d/sub", "d/z.txt"])[0] == ["d/more/c.txt", "d/sub/b.txt", "d/z.txt"]


def test_what_cannot_be_opened_is_counted(tree, monkeypatch):
    links = {"d/broken.txt": "gone.txt", "d/self": "self", "d/up": ".."}
    tree("d/a.txt", "d/shut/b.txt", "private.txt", **links)
    iterdir = Path.iterdir

    def guarded(folder):  # permissions do not bind root
        if folder.name == "shut":
            raise PermissionError
        return iterdir(folder)

    monkeypatch.setattr(Path, "iterdir", guarded)
    files, (line,) = find_files(["d"])
    assert files == ["d/a.txt"] and line.startswith("Skipped 4 folder") and line.endswith("d/broken.txt")
    with pytest.raises(QGenError, match="cannot be read"):
        find_files(["d/shut"])


@pytest.mark.parametrize(
    ("name", "format"),
    [("q.html", None), ("q.csv", None), ("q.jsonl", None), ("q.txt", None), ("q.txt", "anki"),
     ("q.jsonl", "ragas")],
)  # fmt: skip
def test_an_output_with_no_record_is_known_by_its_start_and_read_only_by_name(tree, name, format):
    tree("d/a.txt")
    export(quiz(), f"d/{name}", format)
    assert find_files(["d"]) == (["d/a.txt"], [f"Skipped 1 earlier output(s) of qgen, such as d/{name}"])
    assert find_files([f"d/{name}"]) == ([f"d/{name}"], [])


def test_the_user_s_own_questions_are_no_output(tree):
    tree("d/a.txt", "d/b.jsonl", "d/c.csv")
    Path("d/a.txt").write_text("Steps\n  1. Boil the water.\n     a. Use a kettle.\n")
    Path("d/b.jsonl").write_text('{"id": 1, "questions": [{"text": "Why?"}], "text": "A dam."}')
    Path("d/c.csv").write_text("id,document,text,question,answer\n")
    assert find_files(["d"]) == (["d/a.txt", "d/b.jsonl", "d/c.csv"], [])
