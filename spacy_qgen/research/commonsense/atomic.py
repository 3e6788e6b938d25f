"""ATOMIC's relations, and how COMET is asked for one."""

RELATIONS = ("xIntent", "xNeed", "xAttr", "xEffect", "xReact", "xWant", "oEffect", "oReact", "oWant")


def prompt(event: str, relation: str) -> str:
    """As the checkpoints of "(Comet-) Atomic 2020" take it."""
    return f"{event} {relation} [GEN]"
