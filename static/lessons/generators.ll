  0           RESUME                   0

  1           LOAD_CONST               0 (<code object total at 0x7f22d1548470, file "prog.py", line 1>)
              MAKE_FUNCTION
              STORE_NAME               0 (total)

  7           LOAD_CONST               1 (<code object upto at 0x7f22d1508e30, file "prog.py", line 7>)
              MAKE_FUNCTION
              STORE_NAME               1 (upto)

 11           LOAD_NAME                2 (print)
              PUSH_NULL
              LOAD_NAME                0 (total)
              PUSH_NULL
              LOAD_CONST               2 (5)
              CALL                     1
              CALL                     1
              POP_TOP
              RETURN_CONST             3 (None)

Disassembly of <code object total at 0x7f22d1548470, file "prog.py", line 1>:
  1           RESUME                   0

  2           LOAD_CONST               1 (0)
              STORE_FAST               1 (result)

  3           LOAD_GLOBAL              1 (upto + NULL)
              LOAD_FAST                0 (n)
              CALL                     1
              GET_ITER
      L1:     FOR_ITER                15 (to L4)
              STORE_FAST               2 (x)

  4           LOAD_FAST_LOAD_FAST     18 (result, x)
              LOAD_CONST               2 (2)
              COMPARE_OP             148 (bool(>))
              POP_JUMP_IF_FALSE        2 (to L2)
              LOAD_FAST                2 (x)
              JUMP_FORWARD             1 (to L3)
      L2:     LOAD_CONST               3 (1)
      L3:     BINARY_OP               13 (+=)
              STORE_FAST               1 (result)
              JUMP_BACKWARD           17 (to L1)

  3   L4:     END_FOR
              POP_TOP

  5           LOAD_FAST                1 (result)
              RETURN_VALUE

Disassembly of <code object upto at 0x7f22d1508e30, file "prog.py", line 7>:
   7           RETURN_GENERATOR
               POP_TOP
       L1:     RESUME                   0

   8           LOAD_GLOBAL              1 (range + NULL)
               LOAD_FAST                0 (n)
               CALL                     1
               GET_ITER
       L2:     FOR_ITER                 7 (to L3)
               STORE_FAST               1 (i)

   9           LOAD_FAST                1 (i)
               YIELD_VALUE              0
               RESUME                   5
               POP_TOP
               JUMP_BACKWARD            9 (to L2)

   8   L3:     END_FOR
               POP_TOP
               RETURN_CONST             0 (None)

  --   L4:     CALL_INTRINSIC_1         3 (INTRINSIC_STOPITERATION_ERROR)
               RERAISE                  1
ExceptionTable:
  L1 to L4 -> L4 [0] lasti
