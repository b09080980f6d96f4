# expect: label=required_definition score=0.57
class Account:
    def __init__(self, owner):
        self.owner = owner
        self.balance = 0

    def deposit(self, amount):
        self.balance += amount

    def withdrawl(self, amount):
        if amount > self.balance:
            raise ValueError("not enough money")
        self.balance -= amount
