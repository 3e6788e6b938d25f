from spacy_qgen.text.claims import Claim
from spacy_qgen.text.compare import roots


def test_an_answer_that_stands_in_another_repeats_it_unless_it_is_only_a_name():
    uses = "traffic lights, projectors and solar collectors"
    listed = Claim.of("What are the rings used in today?", uses)
    assert Claim.of("How did the lens shape modern life?", f"It inspired the design of {uses}").repeats(
        listed
    )
    name = Claim.of("Which colony did James create?", "the Dominion of New England")
    assert not Claim.of("Why did Boston rise?", "Its people hated the Dominion of New England").repeats(name)


def test_a_short_verb_and_its_past_share_a_root():
    assert roots("died tied") == roots("die tie") and "seed" in roots("seed")
