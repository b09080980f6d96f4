# expect: label=nested_too_deeply score=0 line=4
for n in range(10):
    if n % 3 == 0:
        if n % 5 == 0:
            print("fizzbuzz")
