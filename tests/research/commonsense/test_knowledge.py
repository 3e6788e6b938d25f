import gzip
import sqlite3

import pytest
import torch
from support import qgen

from spacy_qgen import QGenError, Request
from spacy_qgen.research.commonsense.atomic import RELATIONS
from spacy_qgen.research.commonsense.cache import Cache
from spacy_qgen.research.commonsense.completion import Completer
from spacy_qgen.research.commonsense.conceptnet import ConceptNet, build_index
from spacy_qgen.research.commonsense.design import Design
from spacy_qgen.research.commonsense.knowledge import Knowledge

WALK, LEASH, COLLAR = (
    ("walk dog", "HasPrerequisite", "leash"),
    ("leash", "PartOf", "collar"),
    ("collar", "IsA", "band"),
)


def index(tmp_path, triples, hops=1, triples_per_hop=10, hub_size=3):
    build_index([(triple, -place) for place, triple in enumerate(triples)], tmp_path / "index.sqlite")
    return ConceptNet(str(tmp_path / "index.sqlite"), hops, triples_per_hop, hub_size)


@pytest.mark.parametrize("hops", [0, 1, 2, 3])
def test_each_hop_goes_one_link_further(hops, tmp_path):
    found = index(tmp_path, [COLLAR, LEASH, WALK], hops).triples("She was walking her dogs.", "")
    assert found == [WALK, LEASH, COLLAR][:hops]


def test_a_concept_is_matched_in_the_answer_but_not_across_clauses_or_in_function_words(tmp_path):
    conceptnet = index(tmp_path, [WALK, ("it", "IsA", "pronoun")])
    assert conceptnet.triples("It was a long walk. Dogs barked.", "") == []
    assert conceptnet.triples("It rained.", "To walk the dog") == [WALK]


def test_a_hub_is_capped_and_leads_nowhere(tmp_path):
    hub = [("person", "Desires", thing) for thing in ("food", "sleep", "money", "fame")]
    conceptnet = index(tmp_path, hub, hops=2)
    assert conceptnet.triples("A person came.", "") == hub[:3]
    assert conceptnet.triples("Fame came.", "") == hub[3:]


def test_a_link_between_two_of_the_text_s_concepts_comes_first(tmp_path):
    both = ("rain", "Causes", "flood")
    assert index(tmp_path, [("rain", "IsA", "weather"), both], triples_per_hop=1).triples(
        "Rain fell.", "a flood"
    ) == [both]


def test_links_within_the_text_leave_room_for_those_that_lead_out(tmp_path):
    within = [("rain", "Causes", thing) for thing in ("flood", "mud", "delay")]
    conceptnet = index(tmp_path, [*within, WALK, LEASH], hops=2, triples_per_hop=2)
    assert conceptnet.triples("Rain, flood, mud and delay. Walk the dog.", "") == [within[0], WALK, LEASH]


def test_the_command_builds_an_index_without_false_tuples(tmp_path):
    with gzip.open(tmp_path / "dev.txt.gz", "wt", newline="") as file:
        file.write("PartOf\tleash\tcollar\t1\r\nIsA\tleash\tplanet\t0\r\n")
    result = qgen(
        "prepare", tmp_path / "dev.txt.gz", "--dataset", "conceptnet", "-o", tmp_path / "a/i.sqlite"
    )
    assert "Indexed 1 triples" in result.stderr
    assert ConceptNet(str(tmp_path / "a/i.sqlite"), 1, 5, 5).triples("a leash", "") == [LEASH]


@pytest.mark.parametrize(
    ("text", "output", "message"),
    [("a b c\n", "i.sqlite", "between tabs"), ("", "i.sqlite", "no ConceptNet tuple"), ("", "i", ".sqlite")],
)
def test_the_command_refuses(text, output, message, tmp_path):
    (tmp_path / "in.txt").write_text(text)
    result = qgen("prepare", tmp_path / "in.txt", "--dataset", "conceptnet", "-o", tmp_path / output)
    assert result.exit_code == 2 and message in result.stderr and not (tmp_path / output).exists()


def test_a_missing_or_later_index_is_named(tmp_path):
    with pytest.raises(QGenError, match="is no ConceptNet index"):
        ConceptNet(str(tmp_path / "none.sqlite"), 1, 1, 1).triples("rain", "")
    conceptnet = index(tmp_path, [WALK])
    sqlite3.connect(conceptnet.file).execute("PRAGMA user_version = 2").connection.close()
    with pytest.raises(QGenError, match="upgrade"):
        conceptnet.triples("rain", "")


def test_comet_is_asked_nine_things_once_for_each_passage(tmp_path, monkeypatch):
    asked = []

    def complete(self, prompts, device):
        asked.extend(prompts)
        return ["to dry off" if "xWant" in prompt else "none" for prompt in prompts]

    monkeypatch.setattr(Completer, "complete", complete)
    knowledge = Knowledge(Design(comet=str(tmp_path)), Cache())
    for answer in ("wet", "cold"):
        found = knowledge.triples(
            [Request("Oh no. Sam fell into the pond! So it was.", free_answer=answer)], "cpu"
        )
        assert found == [(("Sam fell into the pond", "xWant", "to dry off"),)]
    assert (
        sorted(asked) == sorted(f"Sam fell into the pond {name} [GEN]" for name in RELATIONS)
        and len(asked) == 9
    )


def test_the_cache_outlives_its_process_but_not_its_model_or_precision(tmp_path):
    ran, model = [], tmp_path / "model"
    model.mkdir()

    def look_up():
        cache = Cache()
        cache.keep_in(str(tmp_path / "cache"))
        return cache.tensors(
            str(model),
            ["a", "bb", "a"],
            lambda new: ran.append(new) or [torch.tensor([len(t) / 3]) for t in new],
        )

    assert look_up() == look_up() and look_up()[1].item() == pytest.approx(2 / 3, abs=1e-3)
    assert ran == [["a", "bb"]]
    (model / "model.safetensors").write_text("trained further")
    look_up()
    assert len(ran) == 2
    with torch.autocast("cpu", torch.bfloat16):
        look_up()
    assert len(ran) == 3


def test_outside_training_the_cache_stays_small(tmp_path):
    cache, ran = Cache(), []
    for texts in (["first"], [str(number) for number in range(300)], ["299", "first"]):
        assert cache.texts(str(tmp_path), texts, lambda new: ran.append(new) or new) == texts
    assert ran[-1] == ["first"]
