// Classes, virtual calls, templates, destructors and exceptions.
void note(int);

struct Shape {
  virtual int area() const = 0;
};

struct Square : Shape {
  int side;
  explicit Square(int side) : side(side) {}
  int area() const override { return side * side; }
};

struct Guard {
  int id;
  ~Guard() { note(id); }
};

template <class T> static const T &larger(const T &a, const T &b) { return a < b ? b : a; }

int largest(int a, int b) {
  Square one(a), other(b);
  const Shape &shape = one;
  return larger(shape.area(), other.area());
}

int guarded(int value) {
  Guard guard{value};
  try {
    if (value < 0) throw value;
    note(1);
  } catch (int thrown) {
    return -thrown;
  }
  int *box = new int(value);
  int result = *box + 1;
  delete box;
  return result;
}
