"""Python's operators, on every mix of signs and at the ends of 64 bits."""
LEAST = -9223372036854775808
MOST = 9223372036854775807


def operators(a: int, b: int) -> None:
    """A docstring is no code."""
    print(a + b, a - b, a * b, a & b, a | b, a ^ b, -a, +a, ~a)
    print(abs(a), min(a, b), max(a, b, 2), a // 3, a % 3, a // -3, a % -3, a // -1, a % -1)
    if b:
        print(a // b, a % b)
    if b >= 0:
        print(a << b, a >> b, a**b, a**2)
    print(int(a < b), int(a <= b), int(a == b), int(a != b), int(a > b), int(a >= b))
    print((a < b) + (not a), (a < 0) & 3, a and b, a or b, a if a > b else b, -bool(a))


def augmented(x):
    x += 7
    x *= 9
    x -= 1
    x //= 2
    x %= 1000
    x <<= 3
    x >>= 1
    x |= 5
    x &= 1021
    x ^= 77
    x **= 3
    return x


def ends(least, most, one):
    print(least % -one, least // one, most // -one, least // most, least % most, most % least)
    print(least >> 200 * one, most >> 64 * one, 0 << 500 * one, -one << 63, (-2 * one) ** 63)
    print((-one) ** most, (one - 1) ** (one - 1), (3037000499 * one) ** (2 * one))


for a in range(-7, 8):
    print("a is", a, "100%")
    for b in range(-4, 5):
        operators(a, b)
    print(augmented(a))
ends(LEAST, MOST, 1)
print()
