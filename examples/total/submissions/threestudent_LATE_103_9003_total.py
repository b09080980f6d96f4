def total(numbers):
    for number in numbers:
        result = 0
        result += number
    return result
