import pytest

from spacy_qgen import Entity, Rejection
from spacy_qgen.checks.guard import Guard

PASSAGE = (
    "On May 3, 1931 Dr. Imke Roth of the University of Warsaw gave us 5 µg of Ca(OH)2 at −4 °C in Łódź. "
    "Hall 112 seats 12 pupils and twenty-five teachers near Port\nAlder. Lake Fenn holds 10² fish and cost "
    "$3.75 million, or 40% of 1,200 grants over 5 years. In season one, two teams from Chicago saw that "
    "x < 5. The U.K. fleet sails at 30 km/h. Roth won the Fenn Prize in Marine Biology, not for physics."
)


def verdict(question, **options):
    result = Guard(PASSAGE, **options).check(question)
    return result.reason if isinstance(result, Rejection) else "faithful"


@pytest.mark.parametrize(
    "question",
    [
        "Who gave 5 µg of Ca(OH)2 at -4 °C?",
        "What did Dr. Imke Roth's team give on May 3, 1931?",
        "what is near port alder?",
        "WHO SAILS TO PORT ALDER?",
        "What Is The Size Of Lake Fenn?",
        "What is at The University of Warsaw?",
        "What is Łódź's Hall 112?",
        "Which one of the twenty five teachers didn't come?",
        "What cost 3.75 million, or 40 percent of 1200 grants?",
        "What was the 5-year cost?",
        "How fast is the UK fleet?",
        "Roughly how many fish are there?",
        "Who won the Fenn Prize in Marine Biology?",
        "Who met Imke Roth in Chicago?",
        "Teachers sit where?",
        "Who saw that x < 5?",
    ],
)
def test_faithful(question):
    assert verdict(question) == "faithful"


@pytest.mark.parametrize(
    "question",
    [
        "What is near Lake Orrin?",
        "What is near Lake Alder?",  # both words are there, the name is not
        "what is near lake alder?",
        "Who went to Alder Lake?",  # they meet only across a full stop
        "What is at the University of Chicago?",
        "Who won the Fenn Prize in Physics?",
        "Who sits in Hall 12?",
        "What happened in Lodz?",
        "What happened in War?",
        "What did the US give?",
        "What did the u.s. give?",
        "What did einstein give?",
        "Einstein gave what?",
        "China gave what?",
        "Spectre gave what?",
        "What is Ca(OH)?",
        "What does the iPhone hold?",
        "Who went to 東京?",
    ],
)
def test_unfaithful_names(question):
    assert verdict(question) == "unfaithful_name"


@pytest.mark.parametrize(
    "number",
    [
        *["1932", "193", "11", "75", "3.7 million", "3.75", "$3.75 billion", "€3.75 million", "102", "200"],
        *[
            "5 g",
            "5 mg",
            "5kg",
            "4 °C",
            "−4 °F",
            "-5",
            "12%",
            "5 days",
            "30 km/s",
            "12 miles",
            "1931s",
            "12th",
        ],
        *["three", "twenty", "five", "twenty-one", "the third", "season two", "half", "12 May"],
    ],
)
def test_unfaithful_numbers(number):
    assert verdict(f"What about {number} there?") == "unfaithful_number"


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("Who is [Name 7]?", "placeholder"),
        ("Who is [PERSON?", "placeholder"),
        ("Where is [person]?", "placeholder"),
        ("Who is <extra_id_0>?", "model_token"),
        ("What is </s> for?", "model_token"),
        ("Who saw that x 5?", "dropped_symbol"),
        ("What did the aster give?", "rare_word"),
        ("What sails in the fleet?", "faithful"),
    ],
)
def test_what_models_leave_behind(question, reason):
    assert verdict(question, rare_words=["aster", "fleet"]) == reason


DATES = "She was born on 3 May 1931 and died on July 4, 1990."


@pytest.mark.parametrize(
    ("passage", "faithful", "unfaithful"),
    [
        (DATES, "Who died in July of 1990?", "Who died in July of 1931?"),
        (DATES, "Who was born on May 3rd, 1931?", "Who was born on 3 May, 1990?"),
        (DATES, "who died on 4 july?", "who died on 3 july?"),
        ("John Smith met Mary in Paris.", "Whom Did John Smith Meet?", "Whom Did Bill Gates Meet?"),
        ("Vitamin C helps. A lack of it hurts.", "What does vitamin C do?", "What does vitamin A do?"),
        ("Who knows? Will knows.", "What does Will know?", "What does the WHO know?"),
        ("Curie sang.", "Name one song of hers.", "What did The Who sing?"),
        ("It makes 5 mW.", "What makes 5 mW?", "What makes 5 MW?"),
        ("Of 300 voters, +40% left.", "Why did 40 per cent leave?", "Why did 40 voters leave?"),
        ("It has 12 000 people and 3 500 cars.", "What has 12,000 people?", "What has 12 people?"),
        (
            "It has two hundred and five rooms, and six towers.",
            "What has six towers?",
            "What has two hundred and six?",
        ),
        ("It carried twenty-\nfive trains.", "What carried twenty-five trains?", "What carried five trains?"),
        ("The score was 3-1.", "When was it 3–1?", "When was it 1-3?"),
        ("Take 5 mg per day.", "Who takes 5 mg per day?", "Who takes 5 mg per hour?"),
        (
            "A retrovirus has no mitochondrion.",
            "Do retroviruses have mitochondria?",
            "Do adenoviruses have any?",
        ),
    ],
)
def test_near_misses(passage, faithful, unfaithful):
    assert not isinstance(Guard(passage).check(faithful), Rejection)
    assert Guard(passage).check(unfaithful).reason.startswith("unfaithful")


def test_the_witness_is_heard_on_lower_case_names():
    question = "What came from the united states?"
    assert verdict(question) == "faithful"
    assert verdict(question, witness=lambda _: ["the united states"]) == "unfaithful_name"
    assert verdict("Who runs the fleet?", witness=lambda _: ["the fleet"]) == "faithful"


def test_entities_point_into_the_document_at_the_nearest_mention():
    guard = Guard("Fenn rose. Then Fenn fell 3 m.", 100, [Entity("Fenn", "LOC", 116, 120)])
    assert guard.check("When did Fenn fall 3 m?", near=121) == (
        Entity("Fenn", "LOC", 116, 120),
        Entity("3 m", "NUMBER", 126, 129),
    )
