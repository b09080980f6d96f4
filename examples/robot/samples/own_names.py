# expect: correct
drawn = 0
poser()
while 6 > drawn:
    avancer(5)
    tourner(60)
    drawn = drawn + 1
lever()
