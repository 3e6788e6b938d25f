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
            "<tr><th>Farm<th>Animal<th>Head<tr><td>Oak<td>Sheep<td>2<tr><td><td>Goats<td>3"
            "<tr><td>Elm<td>Cows<td>1<tr><td><td>Total<td>6",
            ["Farm: Oak; Animal: Sheep; Head: 2", "Farm: Oak; Animal: Goats; Head: 3",
             "Farm: Elm; Animal: Cows; Head: 1", "Animal: Total; Head: 6"],
        ),
        (
            "<tr><th colspan=2>Ports<tr><th>Name<th>Ships<tr><td colspan=2>North<tr><td>Alder<td>4",
            ["Ports; North; Name: Alder; Ships: 4"],
        ),
        ("<tr><td>Ore<td>Tons<tr><td>Tin<td>2<tr><td>Zinc<td>4", ["Ore: Tin; Tons: 2", "Ore: Zinc; Tons: 4"]),
        ("<tr><th>Done<th>Task<tr><td>yes<td>Pay<tr><td><td>Shop", ["Done: yes; Task: Pay", "Task: Shop"]),
        ("<tr><td>Paris<td>Seine<td>Old<tr><td>Rome<td>Tiber<td>Old",
         ["Paris, Seine, Old", "Rome, Tiber, Old"]),
        ("<tr><th>Planet<th>Moons<tr><td><b>Mars</b><td><b>2</b><tr><td>Earth<td>1",
         ["Planet: Mars; Moons: 2", "Planet: Earth; Moons: 1"]),
        ("<tr><th>Won<th>Score<tr><td>Al<td>9<tr><th>Lost<th>Age<tr><td>Bo<td>40",
         ["Won: Al; Score: 9", "Lost: Bo; Age: 40"]),
        ("<tr><td colspan=2>Europe<tr><td>Spain<td>2<tr><td colspan=2>Asia<tr><td>Japan<td>3",
         ["Europe; Spain: 2", "Asia; Japan: 3"]),
        ("<tr><th>A<th hidden>Id<th>B<tr><td>x<td>5", ["A: x; B: 5"]),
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
