# expect: label=forbidden_import score=0
import calendar


def is_leap(year):
    return calendar.isleap(year)


assert is_leap(2024)
assert not is_leap(2023)
assert not is_leap(1900)
assert is_leap(2000)
