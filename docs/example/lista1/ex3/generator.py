import random
import sys

random.seed(int(sys.argv[1]))
print(random.randint(2, 30) * random.randint(2, 30))
