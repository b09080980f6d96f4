poser()
for _ in range(6):
    tourner(60)
    avancer(5)
lever()
