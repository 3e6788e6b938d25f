"""What a set holds, with a scripted model."""

from collections import Counter

import pytest
from querying import BIRDS, Birder, bird_rows, write_birds
from support import needs_sm, write_jsonl

from spacy_qgen import QGenError, make_testset
from spacy_qgen.models.chat import Reply
from spacy_qgen.models.entailment import Entailment, Stance
from spacy_qgen.retrieval.drafting import query_in
from spacy_qgen.retrieval.mix import quotas_of, weights_of


@pytest.fixture
def birds(tmp_path):
    return write_birds(tmp_path / "birds.jsonl")


def styles(made):
    return Counter(each.meta["style"] for each in made.queries)


def homes(made):
    return [made.question_set.document_of(each).id for each in made.queries]


def test_the_mix_the_shares_and_the_spread(birds):
    mix = {"question": 2, "how-to": 1, "keywords": 2, "symptom": 1}
    made = make_testset(birds, 10, model=Birder(), style=mix, multi_hop=0.2, unanswerable=0.2)
    assert styles(made) == {
        "question": 2,
        "how_to": 1,
        "keywords": 2,
        "symptom": 1,
        "multi_hop": 2,
        "unanswerable": 2,
    }
    assert len(set(homes(made))) == 10


def test_a_few_queries_come_from_all_over_and_the_seed_moves_them(birds):
    first, second = (homes(make_testset(birds, 3, model=Birder(), seed=seed)) for seed in (0, 1))
    places = list(map(BIRDS.index, first))
    assert max(places) - min(places) >= 5 and first != second


def test_nobody_asks_how_to_do_an_encyclopedia(birds):
    assert styles(make_testset(birds, 6, model=Birder())) == {"question": 4, "keywords": 2}


def test_the_cost_follows_the_total_and_not_the_corpus(tmp_path, birds):
    more = (
        {**row, "id": f"{n}{row['id']}", "text": f"{row['text']} Row {n}."}
        for n in range(40)
        for row in bird_rows()
    )
    models = Birder(), Birder()
    for path, model in zip((birds, write_birds(tmp_path / "many.jsonl", *more)), models, strict=True):
        make_testset(path, 3, model=model, style="question")
    assert len(models[1].sent) <= 1.5 * len(models[0].sent)


def test_a_chunk_with_the_same_answer_is_relevant_and_a_near_miss_is_a_negative(tmp_path):
    heron = bird_rows()[0]
    others = [{**heron, "id": "copy"}, {"id": "reworded", "text": "Any heron likes eels."}]
    made = make_testset(write_birds(tmp_path / "a.jsonl", *others), 12, model=Birder(), style="question")
    own = made.queries[0].meta
    assert own["relevant"] == ["heron", "copy", "reworded"]
    assert len(own["hard_negatives"]) == 3 and set(own["hard_negatives"]) < set(BIRDS[1:])


@pytest.mark.parametrize(
    ("entails", "label"), [(0.01, "hard_negatives"), (0.3, "undecided"), (0.9, "undecided")]
)
def test_a_neighbour_gets_a_label_only_where_both_small_models_agree(birds, monkeypatch, entails, label):
    def judge(_, pairs):
        def is_own(text, claim):
            return any(bird in text and bird in claim for bird in BIRDS)

        return [Stance(1.0 if is_own(*pair) else entails, 0) for pair in pairs]

    monkeypatch.setattr(Entailment, "judge", judge)
    (query,) = make_testset(birds, 1, model=Birder(), entailment="some/model").queries
    assert len(query.meta[label]) == 4 and len(query.meta["relevant"]) == 1


def test_a_multi_hop_query_has_evidence_in_two_chunks(birds):
    made = make_testset(birds, 1, model=Birder(), multi_hop=1, neighbours=0)
    (query,), texts = made.queries, {each["id"]: each["text"] for each in bird_rows()}
    first, second = query.meta["relevant"]
    assert [each.document for each in query.evidence] == [None, second]
    assert query.answer == f"{texts[first]} {texts[second]}" and first in query.text and second in query.text


def test_an_unanswerable_query_has_only_negatives(birds):
    (query,) = make_testset(birds, 1, model=Birder(), unanswerable=1).queries
    assert (query.answer, query.evidence, query.meta["relevant"]) == (None, (), [])
    assert len(query.meta["hard_negatives"]) == 1


def test_an_unanswerable_query_is_checked_against_other_chunks(tmp_path):
    def answers(last):
        return "Yes" if "weighs" in last and last.count("heron") > 1 else "No"

    path = write_birds(tmp_path / "a.jsonl", {"id": "weight", "text": "A heron weighs little."})
    made = make_testset(path, 12, model=Birder(answers=answers), unanswerable=1)
    assert homes(made) == BIRDS[1:] and made.summary.missing == {"unanswerable": 1}


@pytest.mark.parametrize(
    ("replies", "options", "reason"),
    [
        ({"draft": "Sorry."}, {}, "no_draft"),
        ({"draft": "Q: What do birds eat?\nA: They eat 12 worms."}, {}, "unfaithful_number"),
        ({"draft": "Q: What do birds eat?\nA: They eat worms in Lisbon."}, {}, "unfaithful_name"),
        ({"draft": "Q: What do birds eat?\nA: Birds eat."}, {}, "holds_answer"),
        ({"draft": "Q: What do birds eat?\nA: See [worms](a.md)."}, {}, "generic"),
        ({"draft": "Q: What do birds eat?\nA: Call bird.feeds.near for worms."}, {}, "unfaithful_name"),
        ({"draft": "Q: What do birds eat?\nA: See the page on worms."}, {}, "generic"),
        ({"keywords": "bird diet"}, {"style": "keywords"}, "other_answer"),
        ({"supports": "No"}, {}, "unsupported"),
        ({"supports": "Perhaps"}, {}, "unsupported"),
        ({"answers": "No"}, {}, "other_answer"),
        ({}, {"min_score": 1}, "low_score"),
        ({"keywords": "What do they eat?"}, {"style": "keywords"}, "wrong_style"),
        ({"symptom": "my bird is happy"}, {"style": "symptom"}, "wrong_style"),
        (
            {"how_to": lambda last: f"How do I feed this {last.split()[3]}?"},
            {"style": "how_to"},
            "not_standalone",
        ),
        (
            {"how_to": lambda last: f"How do I feed a {last.split()[3]} in Lisbon?"},
            {"style": "how_to"},
            "unfaithful_name",
        ),
        ({"supports": "Yes"}, {"multi_hop": 1}, "one_passage"),
        ({"multi_hop": "What do all the birds eat?"}, {"multi_hop": 1}, "other_answer"),
        ({"answers": "Hmm"}, {"unanswerable": 1}, "answerable"),
    ],
)
def test_what_is_rejected(birds, replies, options, reason):
    with pytest.raises(QGenError, match=rf"No query could be made. Rejected drafts: {reason} \(\d+\)\.$"):
        make_testset(birds, 1, model=Birder(**replies), **{"style": "question", **options})


def test_markup_a_greeting_and_an_imperative_do_no_harm(birds):
    replies = {
        "draft": "**Q:** What do birds eat?\n**A:** Set out `food` for *each* bird, as stated in line 1",
        "keywords": 'Sure, here it is:\nKeywords: "bird `diet`"',
    }
    (query,) = make_testset(birds, 1, model=Birder(**replies), style="keywords").queries
    assert (query.text, query.answer) == ("bird diet", "Set out food for each bird.")


def test_a_reference_keeps_the_stars_of_its_code(tmp_path):
    write_jsonl(
        tmp_path / "a.jsonl", [{"text": "To make a heron that feeds on eels, call Bird(**options) once."}]
    )
    (query,) = make_testset(tmp_path / "a.jsonl", 1, model=Birder()).queries
    assert "Bird(**options)" in query.answer


def test_no_query_comes_twice_and_the_shortfall_is_told(birds):
    made = make_testset(birds, 3, model=Birder(draft="Q: What do birds eat?\nA: Food."), style="keywords")
    assert len(made.queries) == 1 and made.summary.rejected["duplicate"] >= 11
    assert "Missing: keywords (2)" in str(made.summary)


def test_in_the_default_mix_questions_make_up_for_another_style(birds):
    assert styles(make_testset(birds, 4, model=Birder(keywords="?"))) == {"question": 4}


@pytest.mark.parametrize(("overlap", "ending"), [(1, "feed on?"), (0.6, "consume?")])
def test_a_query_that_borrows_too_much_is_reworded(birds, overlap, ending):
    model = Birder(question=lambda last: last)
    (query,) = make_testset(birds, 1, model=model, overlap=overlap).queries
    assert query.text.endswith(ending)
    assert [each.partition("\n")[2] for each in model.last_messages("reword")] == ["Forbidden: feed"] * (
        overlap < 1
    )


def test_queries_that_stay_too_close_are_replaced_until_the_average_holds(birds):
    def question(last):
        return Birder.usual("question", last) if any(bird in last for bird in BIRDS[:4]) else last

    loose, strict = (
        make_testset(birds, 4, model=Birder(question=question, reword=""), style="question", overlap=each)
        for each in (1, 0.7)
    )
    assert loose.summary.styles["all"].overlap > 0.7 >= strict.summary.styles["all"].overlap
    assert len(strict.queries) == 4


def test_the_report_s_figures(tmp_path):
    rows = [bird_rows()[0], {"id": "short", "text": "Diet."}, {"id": "other", "text": "A diet of heron."}]
    write_jsonl(tmp_path / "a.jsonl", rows)
    made = make_testset(tmp_path / "a.jsonl", 1, model=Birder(), style="keywords", neighbours=0)
    assert made.summary.styles["keywords"] == (1, 0.5, 1, pytest.approx(1 / 3))


def test_the_audience_the_examples_and_the_subject_reach_the_model(birds):
    model = Birder()
    make_testset(birds, 1, model=model, audience="a vet", examples=["owl sick pls"], subject="Aviary")
    (draft,), (voice,) = map(model.last_messages, ("draft", "question"))
    assert "Topic: Aviary > " in draft and "a vet" in draft and "a vet" in voice and "owl sick pls" in voice


@needs_sm
def test_a_strategy_hides_names_in_every_prompt(tmp_path):
    write_jsonl(
        tmp_path / "a.jsonl", [{"text": "The heron is a bird that Marie Curie fed on eels in Warsaw."}]
    )
    model = Birder()
    (query,) = make_testset(tmp_path / "a.jsonl", 1, model=model, strategy="name").queries
    assert "Marie Curie" in query.answer
    assert len(model.sent) > 3 and not [last for _, last in model.sent if "Curie" in last or "Warsaw" in last]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"style": "poem"}, "Unknown style 'poem'"),
        ({"style": "multi-hop"}, "set its share"),
        ({"style": "question=x"}, "weight is a number"),
        ({"style": "question=0"}, "above 0"),
        ({"multi_hop": 20}, "share from 0 to 1"),
        ({"overlap": float("nan")}, "share from 0 to 1"),
        ({"multi_hop": 0.6, "unanswerable": 0.6}, "more than 1"),
        ({"unanswerable": 0.5, "neighbours": 0}, "neighbours must"),
        ({"chunk_size": 5}, "counts characters"),
        ({"format": "moodle"}, "no format 'moodle'"),
        ({"writer": "seq2seq", "style": "symptom"}, "need the chat writer"),
        ({"colour": "red"}, "no setting 'colour'"),
    ],
)
def test_a_wrong_setting_is_named(birds, options, cause):
    with pytest.raises(QGenError, match=cause):
        make_testset(birds, 1, **options)


def test_styles_as_people_type_them_and_quotas_that_add_up():
    assert weights_of(["How-to = 3, keyword: 25%", "symptom"]) == {"how_to": 3, "keywords": 25, "symptom": 1}
    assert quotas_of(7, {"a": 1, "b": 1, "c": 0}, {"d": 0.3}) == {"a": 3, "b": 2, "d": 2}


def test_one_suitable_chunk_does_not_take_a_whole_style(tmp_path):
    path = write_birds(tmp_path / "a.jsonl", {"text": "Thank you all."})
    assert len(set(homes(make_testset(path, 4, model=Birder(), style="how_to")))) == 4


def test_a_file_without_headings_gives_multi_hop_queries(tmp_path):
    (tmp_path / "all.txt").write_text("\n\n".join(row["text"] for row in bird_rows()))
    assert (
        len(make_testset(tmp_path / "all.txt", 2, model=Birder(), multi_hop=1, chunk_size=100).queries) == 2
    )


@pytest.mark.parametrize("query", ["__init__ not called", "--verbose flag meaning", "*args order"])
def test_a_query_keeps_the_signs_of_its_first_word(query):
    assert query_in(Reply(query)) == query_in(Reply(f"- **Query:** {query}")) == query
