def add_score(items):
    return items
