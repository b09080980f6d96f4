# expect: correct
from pathlib import Path


def count_words(path):
    words = Path(path).read_text().lower().split()
    return {word: words.count(word) for word in set(words)}
