# expect: label=initialization_problem score=0 line=6
def total(numbers):
    result = 0
    for number in numbers:
        result += number
    return reslut
