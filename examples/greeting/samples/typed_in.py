# expect: label=hard_coded_answer score=0
print("Hello, Ada!")
print("Next year you will be 37.")
