# expect: label=loop_body_instructions_moved_out score=0 line=5
poser()
for k in range(6):
    avancer(5)
tourner(60)
lever()
