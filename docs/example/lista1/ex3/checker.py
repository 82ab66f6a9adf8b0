import sys
from pathlib import Path

n, said = int(Path(sys.argv[1]).read_text()), sys.stdin.read().strip()
if said.isdecimal() and 1 < int(said) < n and n % int(said) == 0:
    sys.exit(42)
Path(sys.argv[3], "teammessage.txt").write_text(f"não é um divisor próprio de {n}")
sys.exit(43)
