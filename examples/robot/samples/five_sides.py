# expect: label=loop_off_by_one_error score=0 line=3
poser()
for k in range(1, 6):
    avancer(5)
    tourner(60)
lever()
