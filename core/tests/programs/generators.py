def below(n):
    i = 0
    while i < n:
        yield i
        i += 1


def fibonacci():
    a, b = 0, 1
    while True:
        yield a
        a, b = b, a + b


def noisy(n):
    print(-1)
    yield 100
    for i in range(n, 0, -1):
        if i == 2:
            return
        yield i
        print(-i)
        yield i * i


def evens(numbers):
    for n in numbers:
        if n % 2 == 0:
            yield n


def countdown(n):
    if n:
        yield n
        for rest in countdown(n - 1):
            yield rest


def chosen(n):
    return below(n) if n > 2 else countdown(n)


def total(n):
    result = 0
    for x in below(n):
        if x % 3 == 0:
            continue
        for y in below(x):
            result += y
    return result


print(total(10))
for f in fibonacci():
    if f > 100:
        break
    print(f)
for x in noisy(4):
    print(x)
else:
    print(0)
for x in evens(countdown(7)):
    print(x)
for n in range(2, 4):
    for x in chosen(n):
        print(x)
resumed = below(5)
for x in resumed:
    if x == 2:
        break
for x in resumed:
    print(x)
for x in resumed:
    print(x)
