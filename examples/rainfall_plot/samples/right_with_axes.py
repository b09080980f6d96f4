# expect: correct
from matplotlib import pyplot

months = ["Jan", "Feb", "Mar", "Apr"]
inches = [2.0, 1.5, 3.0, 0.5]

rain = {month: 254 * amount / 10 for month, amount in zip(months, inches)}
figure, axes = pyplot.subplots(figsize=(6, 4))
axes.bar(rain.keys(), rain.values(), color="navy")
axes.set(title="Rain", ylabel="MM")
axes.spines["top"].set_visible(False)
figure.savefig("rain.png")
