# expect: score=0 line=3
def total(numbers):
    return sum(numbers)
