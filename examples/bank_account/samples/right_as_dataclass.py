# expect: correct
from dataclasses import dataclass


@dataclass
class Account:
    owner: str
    balance: float = 0

    def deposit(self, amount: float) -> None:
        self.balance = self.balance + amount

    def withdraw(self, amount: float) -> None:
        if amount <= self.balance:
            self.deposit(-amount)
        else:
            raise ValueError(f"{self.owner} has only {self.balance}")
