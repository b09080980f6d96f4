# expect: correct
import matplotlib.pyplot as plt

months = ["Jan", "Feb", "Mar", "Apr"]
inches = [2.0, 1.5, 3.0, 0.5]

for index in range(len(months)):
    plt.bar(months[index], inches[index] * 25.4)
plt.title("Rainfall by month")
plt.ylabel("Rainfall (mm)")
plt.show()
