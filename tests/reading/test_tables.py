import pytest

from spacy_qgen.reading.prose import Prose


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        ("<tr><th>City<th>Founded<th>People<tr><td>Rome<td><td>2800000", ["City: Rome; People: 2800000"]),
        (
            "<tr><td>Farm<td>Animal<td>Head<tr><td>Oak<td rowspan=2>Sheep<td>240<tr><td>Moss<td>35",
            ["Farm: Oak; Animal: Sheep; Head: 240", "Farm: Moss; Animal: Sheep; Head: 35"],
        ),
        (
            "<tr><th rowspan=2>City<th colspan=2>Rain<tr><th>2019<th>2020<tr><td>Oslo<td>150<td>160"
            "<tr><td>Rome<td colspan=2>90",
            ["City: Oslo; Rain 2019: 150; Rain 2020: 160", "City: Rome; Rain 2019 and Rain 2020: 90"],
        ),
        ("<tr><td><th>Cars<th>Seats<tr><th>Aurora<td>60<td>420", ["Aurora; Cars: 60; Seats: 420"]),
        (
            "<tr><th>Farm<th>Animal<th>Head<tr><td>Oak<td>Sheep<td>2<tr><td><td>Goats<td>3<tr><td><td>Total<td>5",
            ["Farm: Oak; Animal: Sheep; Head: 2", "Farm: Oak; Animal: Goats; Head: 3",
             "Animal: Total; Head: 5"],
        ),
        (
            "<tr><th colspan=2>Ports<tr><th>Name<th>Ships<tr><td colspan=2>North<tr><td>Alder<td>4",
            ["Ports; North; Name: Alder; Ships: 4"],
        ),
        ("<tr><td>Metal<td>Melts<tr><td>Tin<td>232", ["Metal: Tin; Melts: 232"]),
        ("<tr><td><b>Land<td><b>Capital<tr><td>Peru<td>Lima", ["Land: Peru; Capital: Lima"]),
        ("<tr><th>Name<td>Mara<tr><th>Born:<td>1867", ["Name: Mara", "Born: 1867"]),
        ("<tr><td>Rome<td>753<td>28<tr><td>Oslo<td>104<td>7", ["Rome, 753, 28", "Oslo, 104, 7"]),
        (
            "<tr><th>A<th>B<th>C<tr hidden><td>1<td>2<td>3<tr><td><a href=r>Rome</a><td><s>4</s><td><p>5<p>6",
            ["A: Rome; C: 5, 6"],
        ),
        ("<tr><th>A<th>B<tr><td>1<td rowspan=99999999999 colspan=x>2", ["A: 1; B: 2"]),
    ],
)  # fmt: skip
def test_a_cell_comes_with_its_headings(table, rows):
    assert Prose(f"<table>{table}</table>").text.split("\n\n") == [f"- {row}" for row in rows]


def test_a_table_that_lays_out_a_page_is_read_as_its_prose():
    page = "<table><tr><td><a href=/>Home</a><td><h1>Dams</h1>It is old.<br><br>It leaks.<tr><td>Bye."
    assert Prose(page).text == "# Dams\n\nIt is old.\n\nIt leaks.\n\nBye."
