"""Figures as people read them."""

from collections.abc import Mapping

from .estimates import Estimate

SECOND = "second_"  # before the names of the metrics that the second NER model counts
_LABELS = {
    "coverage": "Coverage, %",
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    "bleu4": "BLEU-4",
    "meteor": "METEOR",
    "meteor_no_synonyms": "METEOR, no synonyms",
    "self_bleu": "Self-BLEU",
    "distinct2": "Distinct-2, %",
    "qae": "QAE, %",
    "r_qae": "R-QAE, %",
    "qa_real": "QA, trained and tested on real questions, %",
    "qa_untrained": "QA, untrained, on real questions, %",
    "cosine": "Cosine similarity",
    "perplexity": "GPT-2 perplexity",
    "p_ne": "P_ne, %",
    "p_wne": "P_wne, % of those with an entity",
    "p_wne_all": "P_wne, % of all",
    "entity_precision": "Entity precision, %",
    "entity_recall": "Entity recall, %",
    "entity_f1": "Entity F1, %",
    "rare_words": "Leaked rare words, %",
}


def number(name: str, value: float | None) -> str:
    if value is None:
        return "-"
    if name == "cosine":
        return f"{value:.3f}"
    return f"{value:.0f}" if name == "perplexity" else f"{100 * value:.1f}"


def listing(summary: Mapping[str, Estimate]) -> str:
    """A line for each metric: its value, its 95% interval, and what was counted."""
    lines = []
    for name, estimate in summary.items():
        label = _LABELS[name.removeprefix(SECOND)] + (" (second NER)" if name.startswith(SECOND) else "")
        value, low, high = (
            number(name, each) for each in (estimate["value"], estimate["low"], estimate["high"])
        )
        interval = "" if estimate["low"] is None else f"{low} to {high}"
        counted = f"{estimate['count']} of {estimate['total']}" if "count" in estimate else ""
        lines.append(f"  {label:<46}{value:>7}  {interval:<16}{counted}".rstrip())
    return "\n".join(lines)
