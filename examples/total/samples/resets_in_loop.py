# expect: label=reset_in_loop score=0
def total(numbers):
    for number in numbers:
        result = 0
        result += number
    return result
