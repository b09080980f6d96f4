# expect: label=no_plot score=0.75
import matplotlib.pyplot as plt

months = ["Jan", "Feb", "Mar", "Apr"]
inches = [2.0, 1.5, 3.0, 0.5]

millimetres = [amount * 25.4 for amount in inches]
plt.plot(months, millimetres)
plt.title("Rainfall by month")
plt.ylabel("Rainfall (mm)")
plt.show()
