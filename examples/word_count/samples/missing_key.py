# expect: label=key_error score=0.5
def count_words(path):
    counts = {}
    with open(path) as file:
        for line in file:
            for word in line.lower().split():
                counts[word] += 1
    return counts
