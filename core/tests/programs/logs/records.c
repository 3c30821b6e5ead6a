// Structs, a switch table, helpers that are inlined or get other parameters, and globals.
struct point { int x, y; };
struct node { struct node *next; int key; };

static int is_ready;
static const short weights[4] = {3, 5, 8, 13};
int calls;

__attribute__((noinline)) static int area(const struct point *p, int unused) { return p->x * p->y; }
static int clamp(int value, int low, int high) { return value < low ? low : value > high ? high : value; }

void prepare(void) { is_ready = 7; }

int measure(int x, int y) {
  struct point p = {clamp(x, 0, 100), clamp(y, 0, 100)};
  calls++;
  return area(&p, 4) + weights[x & 3] + is_ready;
}

int days(int month) {
  switch (month) {
  case 2: return 28;
  case 4: case 6: case 9: case 11: return 30;
  case 1: case 3: case 5: return 31;
  default: return 0;
  }
}

struct node *find(struct node *list, int key) {
  while (list && list->key != key) list = list->next;
  return list;
}
