# expect: label=hidden_test_failed score=0.67
name = input("What is your name? ")
age = int(input("How old are you? "))
print(f"Hello, {name.title()}!")
print(f"Next year you will be {age + 1}.")
