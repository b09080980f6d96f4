poser()
for _ in range(6):
    avancer(5)
    tourner(60)
lever()
