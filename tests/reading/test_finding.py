from spacy_qgen.reading.finding import find_files


def test_a_folder_is_walked_in_order_without_its_output(tmp_path):
    for name in ("b.md", "a/c.txt", "out.jsonl", "photo.png", ".git/x.txt", "~$a.docx"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    files, skipped = find_files([str(tmp_path)], tmp_path / "out.jsonl")
    assert (files, skipped) == (
        [str(tmp_path / "a/c.txt"), str(tmp_path / "b.md")],
        [str(tmp_path / "photo.png")],
    )
