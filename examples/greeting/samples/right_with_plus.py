# expect: correct
name = input()
age = input()
print("Hello, " + name + "!")
print("Next year you will be " + str(int(age) + 1) + ".")
