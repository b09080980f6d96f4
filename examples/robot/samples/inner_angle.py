# expect: label=function_call_parameter_error score=0 line=5
poser()
for k in range(6):
    avancer(5)
    tourner(120)
lever()
