# expect: label=file_left_open score=0.75
def count_words(path):
    file = open(path)
    words = file.read().lower().split()
    return {word: words.count(word) for word in words}
