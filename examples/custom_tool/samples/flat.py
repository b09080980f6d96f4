# expect: correct
for n in range(10):
    if n % 3 == 0:
        print("fizz")
    elif n % 5 == 0:
        print("buzz")
