# expect: label=several_plots score=0
import matplotlib.pyplot as plt

months = ["Jan", "Feb", "Mar", "Apr"]
inches = [2.0, 1.5, 3.0, 0.5]

for month, amount in zip(months, inches):
    plt.bar(month, amount * 25.4)
    plt.show()
