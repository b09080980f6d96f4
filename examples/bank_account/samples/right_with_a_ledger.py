# expect: correct
class Overdrawn(ValueError):
    pass


class Account:
    def __init__(self, owner):
        self.owner, self._ledger = owner, []

    @property
    def balance(self):
        return sum(self._ledger)

    def deposit(self, amount):
        self._ledger.append(amount)

    def withdraw(self, amount):
        if self.balance - amount < 0:
            raise Overdrawn
        self._ledger.append(-amount)
