def is_leap(year):
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


assert is_leap(2024)
assert not is_leap(2023)
assert not is_leap(1900)
assert is_leap(2000)
