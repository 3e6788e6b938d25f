"""A scripted chat model for test sets, and a corpus for it."""

import re

from support import write_jsonl

BIRDS = [
    "heron",
    "finch",
    "raven",
    "swift",
    "grebe",
    "stork",
    "robin",
    "eagle",
    "petrel",
    "curlew",
    "ibis",
    "owl",
]
FOODS = [
    "eels",
    "seeds",
    "nuts",
    "gnats",
    "snails",
    "frogs",
    "worms",
    "hares",
    "squid",
    "crabs",
    "clams",
    "voles",
]
PLACES = [
    "reeds",
    "hedges",
    "cliffs",
    "eaves",
    "ponds",
    "roofs",
    "ivy",
    "crags",
    "burrows",
    "moors",
    "bogs",
    "barns",
]
_JOBS = {
    "brings a person": "draft",
    "formal question as a person": "question",
    "how-to query": "how_to",
    "keywords": "keywords",
    "complaint": "symptom",
    "forbidden": "reword",
    "join two": "multi_hop",
    "follow-up": "unanswerable",
    "search results": "answers",
    "statement": "supports",
}


def bird_rows():
    return [
        {
            "id": bird,
            "title": bird.title(),
            "text": f"The {bird} is a bird that feeds on {food} near {place}.",
        }
        for bird, food, place in zip(BIRDS, FOODS, PLACES, strict=True)
    ]


def write_birds(path, *more):
    write_jsonl(path, [*bird_rows(), *more])
    return path


def job_of(messages):
    return next(job for words, job in _JOBS.items() if words in messages[0]["content"].partition("\n")[0])


class Birder:
    """Asks what each bird eats. A keyword argument replaces its reply for a job: a string, or a function."""

    def __init__(self, **replies):
        self.replies, self.sent = replies, []

    def __call__(self, messages):
        job, last = job_of(messages), messages[-1]["content"]
        self.sent.append((job, last))
        if job in self.replies:
            return self.replies[job](last) if callable(self.replies[job]) else self.replies[job]
        return self.usual(job, last)

    def last_messages(self, job):
        return [last for own, last in self.sent if own == job]

    @staticmethod
    def usual(job, last):
        birds = list(dict.fromkeys(re.findall(rf"\b(?:{'|'.join(BIRDS)})\b", last.lower())))
        if job in ("answers", "supports"):
            text, asked = re.split(r"\n(?:query|statement): ", last.lower())
            is_there = all(bird in text for bird in birds) and "weigh" not in asked
            return "Yes" if is_there else "No"
        if job == "draft":
            line = re.search(r"(?m)^1\. (.*)", last)[1]
            return f"E: 1\nQ: What does the {birds[0] if birds else 'thing'} feed on?\nA: {line}"
        bird = birds[0] if birds else "thing"
        return {
            "question": f"What is the {bird} eating?",
            "how_to": f"How do I nourish my {bird}?",
            "keywords": f"{bird} diet",
            "symptom": f"my {bird} won't swallow",
            "reword": f"What does the {bird} consume?",
            "multi_hop": f"What do the {' and the '.join(birds)} eat?",
            "unanswerable": f"How much does the {bird} weigh?",
        }[job]
