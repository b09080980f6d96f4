# expect: correct
def count_words(path):
    file = open(path, "r")
    words = file.read().lower().split()
    file.close()
    counts = {}
    for word in words:
        if word in counts:
            counts[word] += 1
        else:
            counts[word] = 1
    return counts
