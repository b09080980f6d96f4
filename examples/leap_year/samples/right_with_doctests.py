# expect: correct
def is_leap(year):
    """
    >>> is_leap(4)
    True
    >>> is_leap(5)
    False
    >>> is_leap(200)
    False
    >>> is_leap(800)
    True
    """
    return year % (400 if year % 100 == 0 else 4) == 0
