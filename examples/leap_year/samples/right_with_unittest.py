# expect: correct
import unittest


def divides(divisor, number):
    return number % divisor == 0


def is_leap(year):
    return divides(400, year) or divides(4, year) and not divides(100, year)


class LeapYears(unittest.TestCase):
    def test_table(self):
        for year, leap in [(2020, True), (2021, False), (1800, False), (1600, True)]:
            self.assertEqual(is_leap(year), leap)


if __name__ == "__main__":
    unittest.main()
