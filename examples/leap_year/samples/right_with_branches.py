# expect: correct
def is_leap(year):
    if year % 400 == 0:
        return True
    elif year % 100 == 0:
        return False
    elif year % 4 == 0:
        return True
    return False


def test_ordinary_years():
    assert is_leap(1996) == True
    assert is_leap(1997) == False


def test_centuries():
    assert is_leap(2100) == False
    assert is_leap(2400) == True
