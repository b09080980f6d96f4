# expect: label=starter_changed score=0
import matplotlib.pyplot as plt

months = ["Jan", "Feb", "Mar", "Apr"]
inches = [50.8, 38.1, 76.2, 12.7]

plt.bar(months, inches)
plt.title("Rainfall by month")
plt.ylabel("Rainfall (mm)")
plt.show()
