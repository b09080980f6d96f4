# expect: correct
def main():
    name, age = input("Name: "), int(input("Age: "))
    print("Hello, {}!\nNext year you will be {}.".format(name, age + 1))


if __name__ == "__main__":
    main()
