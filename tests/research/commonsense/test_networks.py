import math
from dataclasses import replace

import pytest
import torch
from pytest import approx
from torch.distributions import Normal, kl_divergence

from spacy_qgen import QGenError
from spacy_qgen.research.commonsense.constraints import (
    MutualInformation,
    dependence,
    discrepancy,
    gaussian_kl,
)
from spacy_qgen.research.commonsense.design import Design
from spacy_qgen.research.commonsense.discriminator import Answers, Discriminator, contest
from spacy_qgen.research.commonsense.factors import Content, Expression
from spacy_qgen.research.commonsense.fitted_discriminator import FittedDiscriminator
from spacy_qgen.research.commonsense.gated_attention import GatedAttention
from spacy_qgen.research.commonsense.graph import GCN, graphs_of
from spacy_qgen.research.commonsense.latents import Features, Latents


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def embed(texts):
    seeds = (torch.Generator().manual_seed(int.from_bytes(text.encode()) % 2**31) for text in texts)
    return torch.stack([torch.zeros(8), *(torch.randn(8, generator=seed) for seed in seeds)])[1:]


def test_the_kl_term_is_pytorch_s():
    mean, log_variance, prior = torch.randn(3, 4, 5)
    expected = kl_divergence(Normal(mean, (log_variance / 2).exp()), Normal(prior, 0.5)).sum(1)
    assert torch.allclose(gaussian_kl(mean, log_variance, prior, 0.25), expected)


def test_the_two_forms_of_mmd():
    points, k = torch.tensor([[0.0], [2.0]]), math.exp(-2)
    assert float(dependence(points, points)) == approx((1 - k) ** 2 / 4)
    assert float(discrepancy(points[:1], points[1:])) == approx(2 - 2 * k)
    # Every pairing of two values is independent, and the printed form cannot tell a copy from that.
    first, second = torch.tensor([[0.0, 0, 2, 2], [0, 2, 0, 2]])[..., None]
    assert float(dependence(first, second)) == approx(0, abs=1e-7)
    assert float(discrepancy(first, first)) == approx(float(discrepancy(first, second)), abs=1e-7)


def test_mutual_information_runs_from_nothing_to_the_batch_s_entropy():
    bound = MutualInformation(4, 4).requires_grad_(False)
    bound.critic.weight.copy_(100 * torch.eye(4))
    assert float(bound(torch.eye(4), torch.eye(4))) == approx(math.log(4))
    assert float(bound(torch.ones(4, 4), torch.eye(4))) == approx(0, abs=1e-6)


def test_the_gcn_is_kipf_and_welling_s_with_relations():
    gcn = GCN(8, 6)
    path = [("rain", "Causes", "flood"), ("floods", "Causes", "damage")]
    found = gcn(graphs_of([[], path, [("sun", "IsA", "star")]], embed))
    links = torch.tensor([[1.0, 1, 0], [1, 1, 1], [0, 1, 1]])
    weights = links / (links.sum(0) * links.sum(1, keepdim=True)).sqrt()
    directions = (weights.tril(-1) - weights.triu(1)).sum(1, keepdim=True)
    states = gcn.node(embed(["rain", "flood", "damage"]))
    for layer in gcn.layers:
        states = layer(weights @ states + directions * gcn.relation(embed(["causes"]))).relu()
    assert torch.allclose(found[1], states.mean(0), atol=1e-6) and found[1].any() and not found[0].any()
    assert not gcn(graphs_of([[]], embed)).any()


@pytest.mark.parametrize(("prior", "leaks"), [("question", True), ("answer", False)])
def test_only_the_paper_s_prior_passes_the_question_on_for_free(prior, leaks):
    expression = Expression(4, Design(knowledge=False, expression_prior=prior)).eval().requires_grad_(False)
    for each in expression.posterior[-1].parameters():
        each.zero_()
    answer = torch.ones(4)
    found = expression(torch.eye(4), answer.expand(4, 4))
    assert not found.kl.any() and bool(torch.pdist(found.latent).any()) == leaks
    assert leaks or torch.allclose(expression.expect(answer), found.latent[0])


def test_the_content_prior_is_a_mixture_over_the_clusters():
    content = Content(Design(knowledge=False, prototypes=2, content_size=2, width=4, variance=1.0))
    content.fit(torch.tensor([[9.0, 0], [11, 0], [-9, 0], [-11, 0]]))
    assert torch.allclose(content.centres.sort(0).values, torch.tensor([[-1.5, 0], [1.5, 0]]) * math.sqrt(2))
    content.requires_grad_(False).eval()
    content.posterior.weight.copy_(torch.eye(4))
    content.posterior.bias.zero_()
    # On one centre, with the other 3√2 away: a KL of 0 and of 9, mixed by distance.
    # The context is 9.5 from its prototype and 10.5 from the other.
    far, prior = 1 / (1 + math.exp(3 * math.sqrt(2))), 1 / (1 + math.e)
    choice = far * math.log(far / prior) + (1 - far) * math.log((1 - far) / (1 - prior))
    found = content(torch.zeros(2, 4), torch.tensor([[0.5, 0], [-0.5, 0]]))
    assert found.kl.tolist() == approx([9 * far + choice] * 2, abs=1e-5)
    assert float(torch.pdist(found.latent)) == approx(3 * math.sqrt(2))


def test_training_does_not_merge_the_contexts_of_two_clusters():
    torch.manual_seed(0)
    latents = Latents(4, Design(knowledge=False, prototypes=2, width=8))
    contexts, questions = torch.randn(16, 8) + torch.tensor([[3.0], [-3.0]]).repeat(8, 1), torch.randn(16, 4)
    latents.fit(contexts, questions)
    optimizer = torch.optim.Adam(latents.parameters(), 0.02)
    for _ in range(60):
        latents.infer(Features(contexts, None), questions)[1].backward()
        optimizer.step()
        optimizer.zero_grad()
    contents = latents.eval().infer(Features(contexts, None), questions)[0][:, 16:].detach()
    assert torch.cdist(contents[::2], contents[1::2]).min() > 6  # the components are 12 apart


def test_spread_draws_the_samples_in_towards_their_mean():
    def samples(spread):
        expression = Expression(2, Design(knowledge=False, expression_size=2, spread=spread))
        expression.means = torch.tensor([[4.0, 0], [0, 2]])
        return expression.sample(torch.zeros(2), 5, torch.Generator().manual_seed(0)) - torch.tensor([2, 1])

    assert torch.allclose(samples(0.25), samples(1.0) / 4, atol=1e-6)


def test_the_components_keep_the_angles_between_their_prototypes():
    content = Content(Design(knowledge=False, prototypes=3, content_size=4))
    content.fit(torch.tensor([[2.0, 0, 0, 0, 0], [0, 0, 0, 3, 0], [0, 0, 0, -1, 0]]))
    assert sorted(torch.pdist(content.centres).tolist()) == approx([1.5 * 8**0.5, 1.5 * 8**0.5, 6])


@pytest.mark.parametrize("mmd", ["independence", "printed"])
def test_the_penalty_is_the_sum_of_its_terms(mmd):
    design = Design(
        knowledge=False, prototypes=2, free_bits=0.0, information_weight=2.0, mmd_weight=3.0, mmd=mmd
    )
    latents, contexts, questions = (
        Latents(4, design).eval().requires_grad_(False),
        torch.randn(6, 8),
        torch.randn(6, 4),
    )
    latents.fit(contexts, questions)
    features, phi = Features(contexts, None), latents.questions(questions)
    fused = latents._fuse(features)
    how = latents.expression(phi, latents._answers(contexts))
    what = latents.content(fused, latents.contexts(contexts))
    information = latents.expression_information(how.latent, phi) + latents.content_information(
        what.latent, fused
    )
    rest = 3 * (discrepancy if mmd == "printed" else dependence)(how.latent, what.latent) - 2 * information
    assert latents.infer(features, questions)[1].item() == approx(
        float(how.kl.mean() + what.kl.mean() + rest)
    )
    latents._design = replace(design, free_bits=100.0)
    assert latents.infer(features, questions)[1].item() == approx(200 + float(rest))


@pytest.mark.parametrize(("neighbours", "sources"), [(0, {0, 1, 2, 3}), (2, {0, 1})])
def test_expressions_are_sampled_around_training_questions(neighbours, sources):
    expression = Expression(4, Design(knowledge=False, neighbours=neighbours, variance=1e-4))
    expression.fit(torch.tensor([[1.0, 0], [1, 0.1], [0, 1], [-1, 0]]))
    expression.remember(torch.eye(4))
    distances = torch.cdist(expression.sample(torch.tensor([1.0, 0]), 50, None), expression.means).min(1)
    assert set(distances.indices.tolist()) == sources and 0 < distances.values.max() < 0.1


def test_the_gated_attention_reader_learns_to_follow_the_question():
    colours = ["red", "blue", "green", "grey"]
    lessons = [
        (f"cat {one} and dog {other}", f"what is the {animal}", answer)
        for one in colours
        for other in colours
        for animal, answer in (("cat", one), ("dog", other))
    ]
    reader = GatedAttention(8)
    reader.fit([*lessons, ("a cat", "why", "no shared word")], embed, epochs=60)
    passages, questions = ["cat red and dog blue"] * 2 + [""], ["what is the cat", "what is the dog", ""]
    assert reader.answer(passages, questions, embed)[:2] == ["red", "blue"]


def test_the_discriminator_mixes_its_two_scores_by_gamma():
    discriminator = Discriminator(4, 0.3).requires_grad_(False)
    for layer, sign in ((discriminator.answerability, 1), (discriminator.complexity, -1)):
        layer.weight.zero_()[0, -1] = 50 * sign
        layer.bias.fill_(-50 * sign)
    right, other = torch.eye(4)[:2]
    given, strong, shallow = [right] * 3, [right, right, other], [other, right, right]
    scores = discriminator(Answers(*map(torch.stack, (given, strong, shallow))))
    assert scores.tolist() == approx([1.0, 0.3, 0.7])


@pytest.mark.parametrize(("lead", "least", "most"), [(2.0, 0.9, 1.0), (0.0, 0.35, 0.65)])
def test_the_fitted_discriminator_is_tested_on_pairs_that_it_has_not_learned(lead, least, most):
    discriminator, leads = FittedDiscriminator(300, 400), torch.randn(500, 303)
    leads[:, 0] += lead
    discriminator.start(leads[:400])
    discriminator.update(leads[400:])
    first, later, updates = discriminator.record().values()
    assert (first["total"], later["total"], updates) == (80, 100, 2)
    assert least <= first["value"] <= most and least <= later["value"] <= most
    assert torch.equal(discriminator.memory[-100:], leads[400:]) and len(discriminator.memory) == 400


def test_a_question_is_rewarded_against_the_others_of_its_batch():
    loss, advantages = contest(torch.tensor([0.8, 0.5]), torch.tensor([0.2, 0.5], requires_grad=True))
    assert loss.item() == approx(-2 * math.log(0.8) - 2 * math.log(0.5))
    assert advantages.tolist() == approx([-0.6, 0.6]) and not advantages.requires_grad


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"knowledge": True}, "name a conceptnet"),
        ({"gamma": 1.5}, "from 0 to 1"),
        ({"prototypes": 0}, "above 0"),
        ({"hops": -1}, "0 or more"),
        ({"beams": 3, "temperature": 1.0}, "does not sample"),
        ({"expression_prior": "other"}, "Unknown expression_prior"),
        ({"mmd": "other"}, "Unknown mmd"),
        ({"mmd": "printed", "content_size": 3}, "one value"),
        ({"latents": False, "prefix": False}, "both be false"),
    ],
)
def test_a_wrong_setting_is_named(settings, message):
    with pytest.raises(QGenError, match=message):
        Design(**{"knowledge": False, **settings})
