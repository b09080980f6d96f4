# expect: label=wrong_result score=0.25
def total(numbers):
    result = 0
    for i in range(1, len(numbers)):
        result += numbers[i]
    return result
