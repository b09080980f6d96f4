# expect: correct
print("Hello, ", input("Name? "), "!", sep="")
age = int(input("Age? "))
age += 1
print("Next year you will be", age, end=".\n")
