// Much of what C++ compiles to: exceptions, virtual calls, templates, comdats, static initialisers.
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <vector>

struct Shape {
  virtual ~Shape() = default;
  virtual double area() const = 0;
};
struct Named {
  virtual const char *name() const { return "named"; }
};
struct Square : Shape, Named {
  explicit Square(double side) : side(side) {
    if (side < 0) throw std::invalid_argument("negative");
  }
  double area() const override { return side * side; }
  const char *name() const override { return "square"; }
  double side;
};

template <class F> static double twice(F f) noexcept { return f() + f(); }
inline int next() {
  static int count = std::printf("start\n");
  return ++count;
}
thread_local std::vector<int> seen{1, 2};

int main() {
  std::vector<std::unique_ptr<Shape>> shapes;
  for (double side : {1.5, -1.0, 3.0}) {
    try {
      shapes.push_back(std::make_unique<Square>(side));
    } catch (const std::exception &error) {
      std::printf("%s %d\n", error.what(), next());
    }
  }
  auto area = &Shape::area;
  for (auto &shape : shapes)
    std::printf("%s %g %zu\n", dynamic_cast<Named &>(*shape).name(), twice([&] { return (*shape.*area)(); }), seen.size());
}
