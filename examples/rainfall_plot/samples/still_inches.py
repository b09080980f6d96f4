# expect: label=wrong_plot_data score=0.75
import matplotlib.pyplot as plt

months = ["Jan", "Feb", "Mar", "Apr"]
inches = [2.0, 1.5, 3.0, 0.5]

plt.bar(months, inches)
plt.title("Rainfall by month")
plt.ylabel("Rainfall (mm)")
plt.show()
