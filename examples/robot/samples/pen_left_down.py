# expect: label=program_incomplete score=0
poser()
for k in range(6):
    avancer(5)
    tourner(60)
