-- Touches the compiler, the virtual machine, the collector and most of the library.
local function fib(n) return n < 2 and n or fib(n - 1) + fib(n - 2) end
print(fib(22), 7 // 2, -7 // 2, 7 % -3, 2 ^ 0.5, 1 << 62, ~5 & 0xff, math.maxinteger + 1, 1 / 0)
print(("%5.2f %q %x %g %s"):format(math.pi, "a\n\0b", 255, 1e100, nil), tostring(-0.0), 3 | 4.0)

local words = {}
for word in ("the quick brown fox jumps over the lazy dog"):gmatch("%a+") do words[#words + 1] = word end
table.sort(words, function(a, b) return #a < #b or #a == #b and a < b end)
print(table.concat(words, ","), (table.concat(words):gsub("[aeiou]", string.upper)))
print(string.find("f(a(b)c)d", "%b()"), ("x"):rep(5, "-"), utf8.char(228, 8364), utf8.len("größe"))
print(string.unpack("<i2dz", string.pack("<i2dz", -2, 1.5, "zero")))

local Vector = {}
Vector.__index = Vector
Vector.__add = function(a, b) return setmetatable({ x = a.x + b.x }, Vector) end
Vector.__lt = function(a, b) return a.x < b.x end
Vector.__close = function(self) print("closed", self.x) end
do
  local one <close> = setmetatable({ x = 1 }, Vector)
  print((one + one).x, one < one + one)
end

local squares = coroutine.wrap(function() for i = 1, 5 do coroutine.yield(i * i) end end)
print(squares(), squares(), squares(), select("#", table.unpack({ 1, nil, 3 }, 1, 3)))
print(pcall(error, { code = 1 }) == false, select(2, load("return 1 +", "=chunk")))
print(load(string.dump(function(a, ...) return a * select("#", ...) end))(6, 1, 2, 3))

for _, mode in ipairs({ "generational", "incremental" }) do
  collectgarbage(mode)
  local weak, sum = setmetatable({}, { __mode = "v" }), 0
  for i = 1, 20000 do
    weak[i % 100] = { tostring(i) }
    sum = (sum * 31 + #(i .. "x")) % 1000003
  end
  collectgarbage()
  print(mode, sum, next(weak))
end
math.randomseed(42)
print(math.random(1000), math.tointeger(8.0), tonumber("0x1p4"), tonumber("z", 36))
goto finish
do print("skipped") end
::finish::
print("done")
