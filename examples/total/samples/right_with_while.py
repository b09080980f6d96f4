# expect: correct
def total(numbers):
    rest = list(numbers)
    answer = 0
    while rest:
        answer += rest.pop()
    return answer
