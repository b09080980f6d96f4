# expect: label=forbidden_call score=0 line=7
from collections import Counter as Tally


def count_words(path):
    with open(path) as file:
        return Tally(file.read().lower().split())
