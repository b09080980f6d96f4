# expect: label=wrong_output score=0
name = input("What is your name? ")
age = int(input("How old are you? "))
print("Hello,", name, "!")
print(f"Next year you will be {age + 1}.")
