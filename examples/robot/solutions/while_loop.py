poser()
sides = 0
while sides < 6:
    avancer(5)
    tourner(60)
    sides += 1
lever()
