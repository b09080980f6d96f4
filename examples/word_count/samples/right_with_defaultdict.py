# expect: correct
from collections import defaultdict


def count_words(path):
    counts = defaultdict(int)
    with open(path) as file:
        for line in file:
            for word in line.lower().split():
                counts[word] += 1
    return counts
