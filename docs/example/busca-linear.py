# A made-up answer to Terraformação: right, but with no priority queue.
machines, _, *amounts = map(int, open(0).read().split())
fuel = [0] * machines
for amount in amounts:
    fuel[fuel.index(min(fuel))] += amount
for machine in sorted(range(machines), key=fuel.__getitem__):
    print(machine + 1)
