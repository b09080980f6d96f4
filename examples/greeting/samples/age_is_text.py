# expect: label=incompatible_types score=0
name = input("What is your name? ")
age = input("How old are you? ")
print(f"Hello, {name}!")
print(f"Next year you will be {age + 1}.")
