# expect: label=missing_colon score=0 line=4
def total(numbers):
    result = 0
    for number in numbers
        result += number
    return result
