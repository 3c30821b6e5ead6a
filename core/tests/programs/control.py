calls = 0


def noted(value):
    global calls
    calls += 1
    return value


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def is_even(n):
    return n == 0 or is_odd(n - 1)


def is_odd(n):
    return n != 0 and is_even(n - 1)


def swaps(n):
    a, b = 0, 1
    while n > 0:
        a, b = b, a + b
        n -= 1
    a, b, c, d = b, a, n, a - b
    a, b, c = c, a, b
    x = y = a + 2 * b
    return x + y + 3 * c + 5 * d


def span(start, stop, step):
    for i in range(start, stop, step):
        print(i)
        i = 0
    else:
        print("done")


def primes(limit):
    for n in range(2, limit):
        for d in range(2, n):
            if n % d == 0:
                break
            if d * d > n:
                continue
        else:
            print(n)


def first_gap(n):
    for i in range(n):
        for j in range(i):
            if i * j == 12:
                break
        else:
            continue
        return i
    for i in range(n):
        for j in range(i):
            pass
        else:
            break
    return -1


def collatz(n):
    steps = 0
    while True:
        if n == 1:
            return steps
        n = 3 * n + 1 if n & 1 else n // 2
        steps += 1


def last(n):
    for i in range(n):
        found = i
    assert n > 0, "empty"
    return found


def sometimes(n):
    if n > 2:
        return n


def free(unused, n):
    flag = n > 1
    flag = 5 if flag else 6
    nothing = None
    if nothing is None and n is not None:
        return flag * SCALE
    raise ValueError("never")


def main():
    for n in range(6):
        print(fib(n + 5), swaps(n), first_gap(n), collatz(n + 1), last(n + 1), free(0, n))
        print(10 + (1 if is_even(n) else 2) * (n and 7 or 9), int(1 < noted(n) <= 3 != n))
        if 0 < n < 4 and not sometimes(n) or noted(n) == 5:
            print(calls)
    for step in range(3, -4, -2):
        span(-4, 5, step)
        span(5, -4, step)
    span(9223372036854775800, 9223372036854775807, 5)
    span(-9223372036854775800, -9223372036854775808, -5)
    span(-9223372036854775808, 9223372036854775807, 9223372036854775807)
    primes(30)


SCALE = 3
if __name__ == "__main__":
    main()
    print(calls)
