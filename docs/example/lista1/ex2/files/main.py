from aluno import fatorial

print(fatorial(int(input())))
