"""The scores that the `qgen` component reports, by their names in a config."""

SCORES = {
    "qgen_coverage": "coverage",
    "qgen_rouge1": "rouge1",
    "qgen_rouge2": "rouge2",
    "qgen_rouge_l": "rougeL",
    "qgen_p_ne": "p_ne",
    "qgen_p_wne": "p_wne",
    "qgen_p_wne_all": "p_wne_all",
    "qgen_entity_p": "entity_precision",
    "qgen_entity_r": "entity_recall",
    "qgen_entity_f": "entity_f1",
    "qgen_rare_words": "rare_words",
}
